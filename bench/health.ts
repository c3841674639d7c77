import { setTimeout as sleep } from "node:timers/promises";
import { fleet } from "../test/support/fleet.ts";
import { client, startService } from "../test/support/service.ts";
import { arrows } from "../test/support/shapes.ts";
import { time } from "./measure.ts";

const PAUSE_MS = 5;
const range = (length, make) => Array.from({ length }, (_, index) => make(index));

/** Parts in groups of 100. The first of each group has a state. */
function manyParts(count) {
  const units = range(100, (index) => ({ name: `unit_${index}`, type: index === 0 ? "Active" : "Plain" }));
  const parts = range(count / 100, (index) => ({ name: `group_${index}`, type: "Plain", parts: units }));
  return { types: { Plain: {}, Active: { states: ["on"] } }, root: { name: "M", type: "Plain", parts } };
}

const OF_PARTS = [
  [200, "state-view?view_id=M.group_1.unit_0"],
  [404, "state-view?view_id=M.group_1.unit_x"],
  [404, `state-view?view_id=M${".x".repeat(7000)}`],
  [200, "parts?q=nothing"],
  [200, "state-view?view_id=M&depth=2"],
  [200, "action-view?view_id=M&depth=2"],
  [200, "findings?view_id=M"],
];
const OF_RECORDS = ["json", "dot", "mermaid"].flatMap((format) => [
  [200, `state-view?view_id=Fleet&depth=2&format=${format}`],
  [200, `action-view?view_id=Fleet&depth=2&format=${format}`],
]);
/** Each model, with the requests that cost most on it and their statuses. */
const CASES = [
  [() => manyParts(10_000), OF_PARTS],
  [() => manyParts(50_000), OF_PARTS],
  [() => fleet(1000), [...OF_RECORDS, [200, "findings?view_id=Fleet"]]],
  [() => arrows(300), [[200, "action-view?view_id=M&format=dot"]]],
  [() => arrows(700), [[422, "action-view?view_id=M&format=dot"]]],
];

async function statusOf(url) {
  const response = await fetch(url);
  await response.body.pipeTo(new WritableStream());
  return response.status;
}

/** Records the longest that `/healthz` takes while a service with a small heap answers one costly request after another. */
export async function timeHealth(settings, record) {
  const service = await startService({ ...settings, NODE_OPTIONS: "--max-old-space-size=512" });
  async function probeDuring(expected, url) {
    let status: number | undefined;
    let longest = 0;
    const probe = async () => {
      for (; status === undefined; await sleep(PAUSE_MS))
        longest = Math.max(longest, await time(() => statusOf(`${service.url}/healthz`)));
    };
    await Promise.all([probe(), statusOf(url).then((given) => (status = given))]);
    if (status !== expected) throw new Error(`${url} gave ${status}.`);
    record("health", longest);
  }
  try {
    for (const [model, requests] of CASES) {
      const api = client(service.url);
      await api.ingest(model());
      for (const [status, request] of requests)
        await probeDuring(status, `${service.url}/systems-model/${request}&project_id=${api.project}`);
    }
  } finally {
    await service.stop();
  }
}

import { deepStrictEqual } from "node:assert";
import { fork } from "node:child_process";
import { once } from "node:events";
import { seededRandom } from "../test/support/random-models.ts";
import { client } from "../test/support/service.ts";
import { throughput } from "./measure.ts";

const CLIENTS = 16;
const random = seededRandom(1);

export async function startPlainView(connection, project) {
  const env = { ...process.env, PLAIN_VIEW: JSON.stringify({ connection, project }) };
  const child = fork(new URL("./plain-view.ts", import.meta.url), { env });
  const [url] = await once(child, "message");
  return { url, stop: () => child.kill() };
}

/** The paths of a project's views. The baselines' graphs have the same ids, so these fit the plain view too. */
export async function viewPaths(url, project) {
  const parts = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await client(url, project).read("/parts", { limit: 10_000, cursor });
    parts.push(...page.parts);
    cursor = page.next;
  }
  const path = (kind, { id }) => `/systems-model/${kind}-view?project_id=${project}&view_id=${id}`;
  return {
    units: parts.filter((part) => part.has_states).map((part) => path("state", part)),
    whole: path("action", parts[0]),
  };
}

export async function checkSameViews(urls, { units, whole }) {
  for (const [path, lists] of [
    [units[0], ["states", "transitions"]],
    [whole, ["actions", "control_nodes", "successions"]],
  ]) {
    const views = await Promise.all(urls.map(async (url) => (await fetch(url + path)).json()));
    const ids = views.map((view) => lists.map((list) => view[list].map((entry) => entry.id).sort()));
    deepStrictEqual(ids[0], ids[1], "The contenders serve different views.");
  }
}

/** Each part once, so that no answer comes from a cache. */
export function eachPartOnce(url, { units }) {
  const left = random.shuffle(units);
  return throughput(url, () => left.pop(), { clients: CLIENTS, seconds: 120 });
}

export function randomParts(url, { units }) {
  return throughput(url, () => random.pick(units), { clients: CLIENTS, seconds: 3 });
}

export function wholeModel(url, { whole }) {
  return throughput(url, () => whole, { clients: 1, seconds: 2 });
}

import { setTimeout as sleep } from "node:timers/promises";
import { fleet } from "../test/support/fleet.ts";
import { toggle } from "../test/support/models.ts";
import { client, newProjectId } from "../test/support/service.ts";
import { fischer } from "../test/support/timed-models.ts";
import { time } from "./measure.ts";

const SEARCHES = 8;
const SEARCHING_MS = 10_000;
const UPLOADS = 32;
const PAUSE_MS = 100;
const USUAL_ROUNDS = 10;

export const LOADS = { searches: "eight long searches", flood: "32 large uploads" };
export const ERRANDS = { upload: "tiny upload", search: "short search" };

const range = (length, make) => Array.from({ length }, (_, index) => make(index));

async function reach(api, view_id, request, signal?) {
  const { status, text } = await api.send("POST", "/reach", { view_id }, { body: JSON.stringify(request), signal });
  if (status !== 200) throw new Error(`A search gave ${status}: ${text}`);
}

/** Times one project's small errands while another keeps the service busy. */
export async function timeNeighbours(service, record) {
  const quiet = client(service.url);
  let edits = 0;
  // Each round makes a new revision, so no answer comes from a cache.
  async function runErrands(load, goesOn) {
    for (let round = 0; goesOn(round); round++) {
      record(`upload ${load}`, await time(() => quiet.ingest(toggle(`g${edits++}`))));
      record(`search ${load}`, await time(() => reach(quiet, "M", { condition: "on" })));
      await sleep(PAUSE_MS);
    }
  }
  async function during(load, work) {
    let isOver = false;
    await Promise.all([work.finally(() => (isOver = true)), runErrands(load, () => !isOver)]);
  }
  await runErrands("usual", (round) => round < USUAL_ROUNDS);

  const busy = client(service.url);
  const lockOf = async (processes) => (await busy.ingest(fischer(processes, 10, 11))).model;
  // Their limits tell searches apart.
  const search = (name, index, signal?) =>
    reach(busy, name, { condition: "inside1 and inside2", max_configurations: 4_000_000 + index }, signal);
  const endless = await lockOf(12);
  const leaving = AbortSignal.timeout(SEARCHING_MS);
  // A search that meets a limit is followed by another.
  async function untilLeaving(first) {
    for (let index = first; !leaving.aborted; index += SEARCHES)
      await search(endless, index, leaving).catch((thrown) => leaving.aborted || Promise.reject(thrown));
  }
  await during("searches", Promise.all(range(SEARCHES, untilLeaving)));

  const finite = await lockOf(7);
  await search(finite, 0);
  record("one search", await time(() => search(finite, 1)));
  record("equal searches", await time(() => Promise.all(range(SEARCHES, () => search(finite, 2)))));

  const models = range(UPLOADS, (index) => {
    const model = fleet(1000, Array(1000).fill(`ready_${newProjectId().slice(-4)}`));
    return Buffer.from(JSON.stringify({ ...model, root: { ...model.root, name: `Fleet${index}` } }));
  });
  await during("flood", Promise.all(models.map((bytes) => busy.ingest(bytes))));
}

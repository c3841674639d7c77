import { expect, it } from "vitest";
import { serviceForTest, useService } from "../support/harness.ts";
import { example, flawsOf, onePart, toggle, walk } from "../support/models.ts";
import { randomChart } from "../support/random-charts.ts";
import { seededRandom } from "../support/random-models.ts";
import { arrows, regions } from "../support/shapes.ts";

// A thousand steps of this machine would take hours: in each, one region raises more events for all 300 than they can take.
function endless() {
  const model = regions(300);
  model.types.T.actions = [{ name: "again", raises: ["tick", "tick"] }];
  for (const transition of model.types.T.transitions.slice(0, 2)) transition.effect = "again";
  return model;
}

const ticks = (count) => JSON.stringify({ steps: Array(count).fill({ event: "tick" }) });
const replay = (api, body, init = {}) => api.send("POST", "/replay", { view_id: "M" }, { body, ...init });
const service = useService({ QUERY_THREADS: "1", QUERY_MEMORY_MIB: "4096" });

it("serves others during a long replay, and stops it when its client leaves", async () => {
  const busy = service.api();
  const other = service.api();
  await busy.ingest(endless());
  await other.ingest(toggle());
  const client = new AbortController();
  let hasEnded = false;
  const long = replay(busy, ticks(1000), { signal: client.signal }).finally(() => {
    hasEnded = true;
  });
  for (let round = 0; round < 50; round++) expect((await other.stateView("M")).states).toHaveLength(2);

  // There is one thread, so this is answered only if the long replay has given it up.
  const waiting = replay(other, '{"steps": [{"event": "go"}]}');
  expect(hasEnded).toBe(false);
  client.abort();
  await expect(long).rejects.toThrow("aborted");
  expect((await waiting).body.final).toEqual(["on"]);
});

it("refuses an answer that takes too long, names the setting, and answers the next", async () => {
  const api = (await serviceForTest({ QUERY_SECONDS: "1" })).api();
  await api.ingest(endless());
  expect((await replay(api, ticks(1000))).body).toMatchObject({
    status: 422,
    code: "query-too-large",
    detail: expect.stringMatching(/QUERY_SECONDS.*fewer steps/),
  });
  // A search has EXPLORE_SECONDS more, so a slow machine has time to start the next thread.
  await api.ingest(toggle());
  const next = await api.send("POST", "/reach", { view_id: "M" }, { body: '{"condition": "on"}' });
  expect(next.body.answer).toBe("reachable");
});

it("refuses a view that does not fit its memory, names the setting, and answers the next", async () => {
  const api = (await serviceForTest({ QUERY_MEMORY_MIB: "100", MAX_VIEW_ARROWS: "500000" })).api();
  await api.ingest(arrows(700));
  expect((await api.send("GET", "/action-view", { view_id: "M", format: "dot" })).body).toMatchObject({
    code: "query-too-large",
    detail: expect.stringMatching(/QUERY_MEMORY_MIB.*`depth`/),
  });
  expect((await api.stateView("M.b")).states).toHaveLength(700);
});

it("stores and serves every kind of state and transition, inline and from a thread", async () => {
  const api = service.api();
  const large = randomChart(seededRandom(5));
  large.states.push(...Array.from({ length: 600 }, (_, index) => `extra${index}`));
  // Views of several parts are read from the graph, and those of one from the bundle.
  const withTwin = ({ types, root }) => ({ types, root: { ...root, parts: [{ name: "twin", type: root.type }] } });
  for (const model of [
    example("oven.yaml"),
    withTwin(onePart(large)),
    ...[1, 2, 3].map((seed) => withTwin(onePart(randomChart(seededRandom(seed))))),
  ]) {
    const { revision } = await api.ingest(model, { name: "M" });
    const pure = walk(model, { name: "M" });
    const { id } = pure.outline.parts[0];
    for (const depth of [0, 1]) {
      expect([await api.stateView(id, { depth }), await api.actionView(id, { depth })]).toEqual([
        pure.stateView(id, { depth, revision }),
        pure.actionView(id, { depth, revision }),
      ]);
    }
    expect(flawsOf(await api.stateView(id))).toEqual([]);
    expect((await api.ingest(model, { name: "M", force: true })).changes).toMatchObject({
      created: 0,
      updated: 0,
      deleted: 0,
    });
  }
  expect(await (await fetch(`${service.url}/metrics`)).text()).toContain("behavior_view_fallback_parts_total 0");
});

it("writes Mermaid in the order of declaration, and takes a stated format", async () => {
  const api = service.api();
  const text = "stateDiagram-v2\n[*] --> a\na --> z : go [first]\na --> b : go [second]";
  expect((await api.upload(text, { name: "M", input_format: "bundle" })).status).toBe(422);
  await api.ingest(text, { name: "M", input_format: "mermaid" });
  expect((await api.send("GET", "/state-view", { view_id: "M", format: "mermaid" })).text).toMatch(
    /\[first\].*\[second\]/s,
  );
});

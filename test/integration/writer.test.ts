import { describe, expect, it } from "vitest";
import { dumpGraph, inProject } from "../support/graph.ts";
import { useDatabase, useService } from "../support/harness.ts";
import { connect, flawsOf, onePart, system, toggle, walk } from "../support/models.ts";
import { randomEdit, randomModel, seededRandom } from "../support/random-models.ts";

const service = useService();
const database = useDatabase();
const graphOf = (api) => dumpGraph(database, api.project);
const cypher = (api, text) => database.run(inProject(api.project, text));

/** The changes between two models, worked out from their records alone. */
function expectedChanges(before, after) {
  const byId = (model) => {
    const records = model ? [...walk(model).records.values()].flatMap((part) => Object.values(part).flat()) : [];
    return new Map(records.map((record) => [record.stable_id, JSON.stringify(record)]));
  };
  const old = byId(before);
  const now = byId(after);
  const created = [...now.keys()].filter((id) => !old.has(id)).length;
  const unchanged = [...now].filter(([id, record]) => old.get(id) === record).length;
  return { created, updated: now.size - created - unchanged, deleted: old.size - (now.size - created), unchanged };
}

it.each([1, 2, 3, 4, 5, 6, 7, 8])(
  "after any series of uploads holds what a fresh upload of the last gives (seed %i)",
  async (seed) => {
    const random = seededRandom(seed);
    const api = service.api();
    let model: unknown;
    for (let upload = 0; upload < 10; upload++) {
      const before = model;
      model = before ? randomEdit(random, before) : randomModel(random);
      expect((await api.ingest(model)).changes).toEqual(expectedChanges(before, model));
    }
    const fresh = service.api();
    await fresh.ingest(model);
    const graph = await graphOf(api);
    expect(graph).toEqual(await graphOf(fresh));

    const { revision } = (await api.read("/models")).models[0];
    for (const query of [{}, { force: true }]) {
      expect(await api.ingest(model, query)).toMatchObject({ revision, changes: expectedChanges(model, model) });
    }
    expect(await graphOf(api)).toEqual(graph);

    const pure = walk(model);
    for (const { id } of pure.outline.parts) {
      const views = [await api.stateView(id, { depth: 1 }), await api.actionView(id)];
      expect(views).toEqual([pure.stateView(id, { depth: 1, revision }), pure.actionView(id, { revision })]);
      expect(views.flatMap(flawsOf)).toEqual([]);
    }
    expect(await (await fetch(`${service.url}/metrics`)).text()).toContain("behavior_view_fallback_parts_total 0");

    await api.send("DELETE", "/models/M");
    expect(await graphOf(api)).toEqual({ nodes: [], edges: [] });
  },
);

it("stores the labels, relationships and properties of the contract", async () => {
  const api = service.api();
  const a = {
    ...toggle().types.T,
    label: "Sender",
    anchor: "A-1",
    item_kinds: ["k"],
    actions: ["x"],
    decisions: [{ name: "d", branches: [{ guard: "g", to: "x" }] }],
  };
  await api.ingest(system({ a, b: {} }, { edges: [connect("a.out", "b.in")] }));
  const one = async (text) => (await cypher(api, text)).map((row) => row.found);

  expect(
    await one(
      "MATCH (:Part_P {name: 'M'})-[:AGGREGATES]->(p:Element_P:Part_P {name: 'a'}) RETURN [p.label, p.anchor] AS found",
    ),
  ).toEqual([["Sender", "A-1"]]);
  const [state] = await one(
    "MATCH (:Part_P {name: 'a'})-[:AGGREGATES]->(s:Element_P:State_P {name: 'off'}) RETURN properties(s) AS found",
  );
  expect(state).toMatchObject({
    id: state.stable_id,
    state_type: "off",
    parent_part: "a",
    is_initial: true,
    is_parallel: false,
  });
  expect(
    await one("MATCH (:State_P)-[t:TRANSITION]->(:State_P) RETURN [t.trigger, t.guard, t.effect] AS found"),
  ).toEqual([["go", "ready", ""]]);
  expect(
    await one(
      "MATCH (d:Action_P {is_control_node: true})-[s:SUCCESSION]->(:Action_P {name: 'x'}) RETURN [d.node_type, s.guard] AS found",
    ),
  ).toEqual([["decision", "g"]]);
  expect(
    await one(
      "MATCH (:Part_P)-[:AGGREGATES]->(a:Port_P)-[f:ITEM_FLOW]->(b:Port_P) RETURN [a.name, b.name, f.item_kind] AS found",
    ),
  ).toEqual([["out", "in", "k"]]);
});

it.each(["\u001f", "a\u001fb", "true", "null", " ", "\0"])("stores the name %j as it is", async (name) => {
  const api = service.api();
  const model = onePart({
    states: [
      { name, doc: name, initial: true },
      { name: "other", doc: "" },
    ],
    transitions: [
      { from: name, to: "other", event: name, priority: Number.MAX_SAFE_INTEGER },
      { from: "other", to: name, priority: -1 },
    ],
  });
  await api.ingest(model);
  expect(
    await cypher(
      api,
      "MATCH (a:State_P {is_initial: true})-[t]->(b) RETURN a.name AS name, a.doc AS doc, t.trigger AS trigger, t.guard AS guard, toString(t.priority) AS priority, b.doc AS empty",
    ),
  ).toEqual([{ name, doc: name, trigger: name, guard: "", priority: "9007199254740991", empty: "" }]);
  expect((await api.ingest(model, { force: true })).changes).toEqual(expectedChanges(model, model));
});

it("writes a part that is too large for one query", async () => {
  const api = service.api();
  const states = Array.from({ length: 5500 }, (_, index) => `s${index}`);
  const model = onePart({ states, transitions: states.map((from, index) => ({ from, to: states.at(-index) })) });
  await api.ingest(model);
  expect((await api.ingest(model, { force: true })).changes).toEqual({
    created: 0,
    updated: 0,
    deleted: 0,
    unchanged: 11_000,
  });
});

it("keeps the very nodes and edges that an edit leaves or updates", async () => {
  const api = service.api();
  const identities = () =>
    cypher(api, "MATCH (a:Element_P)-[r]->(b) RETURN elementId(a), elementId(r), elementId(b) ORDER BY elementId(r)");
  await api.ingest(toggle("old"));
  const before = await identities();
  expect((await api.ingest(toggle("new"))).changes).toEqual({ created: 0, updated: 1, deleted: 0, unchanged: 2 });
  expect(await identities()).toEqual(before);
});

it("touches no other model and no other project", async () => {
  const api = service.api();
  const other = service.api();
  await other.ingest(toggle());
  await api.ingest(toggle("kept", "Neighbour"));
  const before = [await graphOf(api), await graphOf(other)];
  await api.ingest(toggle());
  await api.ingest(onePart({ states: ["new"] }), { force: true });
  await api.send("DELETE", "/models/M");
  expect([await graphOf(api), await graphOf(other)]).toEqual(before);
});

it("fails an upload whose ids belong to another model, and names it, even when both arrive at once", async () => {
  const api = service.api();
  const model = { ...toggle(), root: { name: "M", type: "T", stable_id: "shared" } };
  const jobs = (await Promise.all(["one", "two"].map((name) => api.upload(model, { name, wait: true })))).map(
    ({ body }) => body,
  );
  const winner = jobs.find((job) => job.status === "succeeded");
  const loser = jobs.find((job) => job.status === "failed");
  expect(loser.error).toMatchObject({
    code: "id-conflict",
    message: expect.stringContaining(`model "${winner.model}"`),
  });
  expect((await api.read("/models")).models).toMatchObject([{ name: winner.model }]);
});

it("rewrites a sender when only its receiver has changed", async () => {
  const api = service.api();
  const receiving = (effect) => ({
    states: ["s"],
    actions: ["p", "q"],
    transitions: [{ from: "s", to: "s", event: "k", effect }],
  });
  const model = (effect) =>
    system({ a: { item_kinds: ["k"] }, b: receiving(effect) }, { edges: [connect("a.out", "b.in")] });
  await api.ingest(model("p"));
  await api.ingest(model("q"));
  expect((await api.actionView("M.a")).actions.filter((action) => action.external)).toMatchObject([{ name: "q" }]);
});

describe("drift", () => {
  // A part that is asked for alone is not read from the graph.
  const { types, root } = toggle();
  const model = {
    types: { ...types, Other: { states: ["alone"] } },
    root: { ...root, parts: [{ name: "other", type: "Other" }] },
  };

  it.each([
    ["a changed property", "MATCH (n:State_P {name: 'on'}) SET n.name = 'wrong'", { updated: 1 }],
    ["a changed guard", "MATCH (:State_P)-[t:TRANSITION]->() SET t.guard = 'wrong'", { updated: 1 }],
    ["a lost label", "MATCH (n:State_P {name: 'on'}) REMOVE n:State_P", { updated: 1 }],
    ["a deleted state", "MATCH (n:State_P {name: 'on'}) DETACH DELETE n", { created: 2 }],
    ["a deleted transition", "MATCH (:State_P)-[t:TRANSITION]->() DELETE t", { created: 1 }],
    [
      "a doubled transition",
      "MATCH (a:State_P)-[t:TRANSITION]->(b) CREATE (a)-[u:TRANSITION]->(b) SET u = properties(t)",
      { deleted: 1 },
    ],
    ["a changed id", "MATCH (n:State_P {name: 'on'}) SET n.stable_id = 'wrong'", { created: 2, deleted: 2 }],
    ["a state cut from its part", "MATCH (:Part_P)-[r:AGGREGATES]->(:State_P {name: 'on'}) DELETE r", {}],
    ["a deleted part", "MATCH (p:Part_P) DETACH DELETE p", {}],
  ])("%s is never served, and force repairs it", async (_, damage, changes) => {
    const api = service.api();
    await api.ingest(model);
    const sound = await graphOf(api);
    await cypher(api, damage);

    expect(await api.stateView("M", { depth: 1 })).toEqual(walk(model).stateView("M", { depth: 1 }));
    expect((await api.ingest(model)).changes.unchanged).toBe(4);
    expect(await graphOf(api)).not.toEqual(sound);
    expect(await api.ingest(model, { force: true })).toMatchObject({
      revision: 1,
      changes: { created: 0, updated: 0, deleted: 0, ...changes },
    });
    expect(await graphOf(api)).toEqual(sound);
  });

  it("is met by a view of one part only if its type is too long to walk at once", async () => {
    const fallbacks = async () =>
      Number(
        /^behavior_view_fallback_parts_total (\d+)/m.exec(await (await fetch(`${service.url}/metrics`)).text())[1],
      );
    for (const [length, met] of [
      [10, 0],
      [60_000, 1],
      [1_100_000, 1],
    ]) {
      const api = service.api();
      const documented = onePart({ states: [{ name: "on", doc: "x".repeat(length) }] });
      await api.ingest(documented);
      await cypher(api, "MATCH (n:State_P) SET n.name = 'wrong'");
      const before = await fallbacks();
      expect(await api.stateView("M")).toEqual(walk(documented).stateView());
      expect((await fallbacks()) - before).toBe(met);
    }
  });

  it("does not leave states behind when their part was deleted before the model", async () => {
    const api = service.api();
    await api.ingest(toggle());
    await cypher(api, "MATCH (p:Part_P) DETACH DELETE p");
    await api.send("DELETE", "/models/M");
    expect(await graphOf(api)).toEqual({ nodes: [], edges: [] });
  });
});

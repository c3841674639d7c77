import { describe, expect, it } from "vitest";
import { dumpGraph, inProject } from "../support/graph.ts";
import { useDatabase, useService } from "../support/harness.ts";
import { connect, flawsOf, onePart, system, toggle, transitionsIn } from "../support/models.ts";

const service = useService();
const database = useDatabase();
const cypher = (api, text) => database.run(inProject(api.project, text));
const names = async (api, label) =>
  (await cypher(api, `MATCH (n:${label}_P) RETURN n.name AS name ORDER BY name`)).map((row) => row.name);

it("leaves their labels, properties and relationships on surviving nodes, even under force", async () => {
  const api = service.api();
  await api.ingest(toggle("old"));
  await cypher(
    api,
    `MATCH (off:State_P {name: 'off'})-[t:TRANSITION]->(on) SET off:Reviewed, off.note = 'mine', t.weight = 2
     CREATE (:Element_P {stable_id: 'req'})-[:VERIFIES]->(off), (on)-[:TRANSITION {trigger: 'theirs'}]->(off)`,
  );
  const edited = toggle("new");
  edited.types.T.states[0].doc = "Edited.";
  expect((await api.ingest(edited)).changes.updated).toBe(2);
  await api.ingest(edited, { force: true });

  const found = await cypher(
    api,
    `MATCH (:Element_P {stable_id: 'req'})-[:VERIFIES]->(off:Reviewed)-[t:TRANSITION]->()-[:TRANSITION {trigger: 'theirs'}]->(off)
     RETURN off.note AS note, off.doc AS doc, t.weight AS weight, t.guard AS guard`,
  );
  expect(found).toEqual([{ note: "mine", doc: "Edited.", weight: 2, guard: "new" }]);
  expect(transitionsIn(await api.stateView("M"))).toEqual(["off > on: go [new]"]);
});

it("removes a state with their relationship to it, and warns", async () => {
  const api = service.api();
  await api.ingest(onePart({ states: ["kept", "linked", "plain"] }));
  await cypher(api, "MATCH (s:State_P {name: 'linked'}) CREATE (:Element_P {name: 'req'})-[:VERIFIES]->(s)");
  const { warnings } = await api.ingest(onePart({ states: ["kept"] }));
  expect(warnings).toMatchObject([{ code: "foreign-link-removed", message: expect.stringContaining('"linked"') }]);
  expect(await names(api, "Element")).toEqual(["M", "kept", "req"]);
});

it.each(["an upload", "a delete"])("keeps a part or port that they linked to or wrote on through %s", async (way) => {
  const api = service.api();
  const machine = { states: ["s"], ports: ["plug"] };
  await api.ingest(system({ linked: machine, written: machine, plain: machine }));
  await cypher(api, "MATCH (p:Part_P {name: 'written'}) SET p.mass = 3");
  await cypher(
    api,
    "MATCH (p:Part_P {name: 'linked'})-->(port:Port_P) CREATE (p)<-[:ALLOCATES]-(:Element_P {name: 'req'})-[:ALLOCATES]->(port)",
  );
  if (way === "a delete") await api.send("DELETE", "/models/M");
  else await api.ingest(system({}));
  expect((await names(api, "Element")).filter((name) => name !== "M")).toEqual(["linked", "plug", "req", "written"]);
  expect(await cypher(api, "MATCH (:Element_P {name: 'req'})-[r]->() RETURN count(r) AS links")).toEqual([
    { links: 2 },
  ]);
});

it("attaches behavior to parts and ports that exist, and leaves them exactly as they were", async () => {
  const api = service.api();
  await cypher(
    api,
    `CREATE (:Element_P:System_P {stable_id: 'root', name: 'Their name', mass: 3})-[:AGGREGATES]->
            (:Element_P:Part_P {stable_id: 'a', name: 'Their a'})-[:AGGREGATES]->(:Element_P {stable_id: 'out', name: 'Their port'})`,
  );
  const theirs = await dumpGraph(database, api.project);
  const model = system({ a: { ...toggle().types.T, item_kinds: ["k"] }, b: {} }, { edges: [connect("a.out", "b.in")] });
  model.root.stable_id = "root";
  Object.assign(model.root.parts[0], { stable_id: "a", ports: { out: "out" } });
  await api.ingest(model);
  await api.ingest(model, { force: true });

  expect((await dumpGraph(database, api.project)).nodes).toEqual(expect.arrayContaining(theirs.nodes));
  expect(
    await cypher(
      api,
      "MATCH (:Element_P {stable_id: 'root'})-[:AGGREGATES]->(a {stable_id: 'a'})-[:AGGREGATES]->(n) RETURN n.name AS name ORDER BY name",
    ),
  ).toEqual(["Their port", "off", "on"].map((name) => ({ name })));
  expect((await api.actionView("a")).item_flows).toMatchObject([{ source_path: "a.out" }]);
  await api.send("DELETE", "/models/M");
  expect(await dumpGraph(database, api.project)).toEqual(theirs);
});

it("puts no constraint or index on a shared label, and works under theirs", async () => {
  const api = service.api();
  const name = `\`theirs_${api.project}\``;
  await cypher(api, `CREATE CONSTRAINT ${name} FOR (n:State_P) REQUIRE n.name IS UNIQUE`);
  await api.ingest(toggle());
  const { body } = await api.upload(toggle("ready", "Second"), { wait: true });
  await cypher(api, `DROP CONSTRAINT ${name}`);
  expect(body).toMatchObject({ status: "failed", error: { code: "write-refused" } });
  const indexes = await database.run(
    "SHOW INDEXES YIELD name, labelsOrTypes WHERE name STARTS WITH 'behavior' RETURN labelsOrTypes[0] AS label",
  );
  expect(new Set(indexes.map(({ label }) => label.slice(0, 8)))).toEqual(new Set(["Behavior"]));
});

describe("states from the SysML ingest", () => {
  const MACHINE = `
    CREATE (owner)-[:AGGREGATES]->(a:Element_P:State_P {stable_id: 'a', name: 'closed', is_initial: true, state_type: 'simple'}),
           (owner)-[:AGGREGATES]->(b:State_P {stable_id: 'b', name: 'open'})-[:AGGREGATES]->(:State_P {stable_id: 'c'}),
           (a)-[:TRANSITION {trigger: 'push'}]->(b), (b)-[:TRANSITION]->(a), (b)-[:TRANSITION]->(a),
           (a)-[:TRANSITION]->(:State_P {stable_id: 'elsewhere'})`;

  it("are served whichever properties they lack, and never stale", async () => {
    const api = service.api();
    await cypher(api, `CREATE (owner:Element_P {stable_id: 'door', name: 'Door'}) ${MACHINE}`);
    const view = await api.stateView("door");
    expect(view).toMatchObject({ part: { id: "door", name: "Door" }, model: null, revision: null });
    expect(view.states.map((s) => [s.name, s.state_type, s.is_initial, s.parent_state, s.parent_part, s.doc])).toEqual([
      ["closed", "simple", true, null, "Door", null],
      ["open", "open", false, null, "Door", null],
      ["c", "c", false, "b", "Door", null],
    ]);
    expect([transitionsIn(view), flawsOf(view)]).toEqual([
      ["closed > open: push", "open > closed", "open > closed"],
      [],
    ]);
    expect((await api.actionView("door")).actions).toEqual([]);

    await cypher(api, "MATCH (s:State_P {stable_id: 'a'}) SET s.name = 'shut'");
    expect(transitionsIn(await api.stateView("door"))).toContain("shut > open: push");
  });

  it("are served under a part of ours only while it has no states of ours, and survive it", async () => {
    const api = service.api();
    await api.ingest(onePart({}));
    expect((await api.stateView("M")).states).toEqual([]);
    await cypher(api, `MATCH (owner:Part_P) ${MACHINE}`);
    expect(await api.stateView("M")).toMatchObject({ revision: null, states: { length: 3 } });

    await api.ingest(toggle(), { force: true });
    expect((await api.stateView("M")).states.map((state) => state.name)).toEqual(["off", "on"]);
    const { root_id } = (await api.read("/models")).models[0];
    await api.send("DELETE", "/models/M");
    expect((await api.stateView(root_id)).states).toHaveLength(3);
  });

  it("are all served where their parents form a cycle", async () => {
    const api = service.api();
    await cypher(
      api,
      `CREATE (o:Element_P {stable_id: 'o'}), (o)-[:AGGREGATES]->(:State_P {stable_id: 'a', parent_state: 'b'}),
              (o)-[:AGGREGATES]->(:State_P {stable_id: 'b', parent_state: 'a'})`,
    );
    const view = await api.stateView("o");
    expect([view.states.length, flawsOf(view)]).toEqual([2, []]);
  });
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { freePort } from "../../src/service/private-neo4j/start-private-neo4j.ts";
import { useService } from "../support/harness.ts";
import { flawsOf, namesIn, successionsIn, transitionsIn } from "../support/models.ts";
import { ROOT } from "../support/paths.ts";
import { runCli, spawnCli } from "../support/service.ts";

const service = useService();
const cli = (api, ...args) => runCli([...args, "--project", api.project, "--url", service.url]);

const byJson = (list) => list.toSorted((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
const tidy = (entry) =>
  Object.fromEntries(
    Object.entries(entry).flatMap(([key, value]) =>
      value.length === 0 ? [] : [[key, key === "id" ? value : byJson(value)]],
    ),
  );

/** A part's views in the form of the expected files. */
async function describePart(api, id) {
  const machine = await api.stateView(id);
  const flow = await api.actionView(id, { depth: 0 });
  expect([...flawsOf(machine), ...flawsOf(flow)]).toEqual([]);
  const states = namesIn(machine);
  const nodes = namesIn(flow);
  const actions = flow.actions.filter((action) => !action.stand_in && !action.external);
  const names = (list) => list.map((entry) => entry.name);
  return tidy({
    id,
    states: names(machine.states),
    initial: names(machine.states.filter((state) => state.is_initial)),
    transitions: machine.transitions.map((t) => [
      states.get(t.source),
      states.get(t.target),
      t.trigger,
      t.guard,
      t.effect,
    ]),
    actions: names(actions),
    effect_only: names(actions.filter((action) => action.effect_only)),
    control_nodes: flow.control_nodes.map((node) => [node.name, node.node_type]),
    successions: flow.successions.map((s) => [nodes.get(s.source), nodes.get(s.target), s.guard ?? ""]),
  });
}

it.each([
  ["vehicle", "Vehicle", [["send_track", "update_track"]]],
  [
    "awkward",
    "Awkward",
    [
      ["send alarm", "accept alarm"],
      ["send reading", "accept reading"],
    ],
  ],
])("takes %s.py through the exporter, a job and Neo4j to its expected views", async (file, root, flowEnds) => {
  const api = service.api();
  expect(await cli(api, "ingest", `test/fixtures/${file}.py:${root}`)).toMatchObject({ code: 0 });

  const expected = JSON.parse(readFileSync(join(ROOT, `test/fixtures/${file}.expected.json`), "utf8"));
  const { parts } = await api.read("/parts");
  expect(parts.map((part) => part.path).sort()).toEqual(Object.keys(expected.parts).sort());
  for (const { path, id } of parts) expect(await describePart(api, id), path).toEqual(tidy(expected.parts[path]));

  const whole = await api.actionView(root);
  expect(whole.item_flows.map((flow) => [flow.source_path, flow.target_path, flow.item_kind])).toEqual(
    expected.item_flows,
  );
  expect(whole.item_flows.map((flow) => [namesIn(whole).get(flow.source), namesIn(whole).get(flow.target)])).toEqual(
    flowEnds,
  );
  // Every view above came from the graph itself.
  expect(await (await fetch(`${service.url}/metrics`)).text()).toContain("behavior_view_fallback_parts_total 0");
});

describe("the command line", () => {
  it("ingests an example, tells what changed, and prints its views", async () => {
    const api = service.api();
    const ingest = async (...flags) => (await cli(api, "ingest", "examples/lander.py:Lander", ...flags)).stdout;
    expect(await ingest("--dry-run")).toContain(
      "Lander: dry run, nothing written: 34 created, 0 updated, 0 deleted, 0 unchanged\n",
    );
    expect(await ingest()).toBe("Lander: revision 1: 34 created, 0 updated, 0 deleted, 0 unchanged\n");
    expect(await ingest()).toBe("Lander: revision 1: 0 created, 0 updated, 0 deleted, 34 unchanged\n");

    const view = async (...args) => JSON.parse((await cli(api, "view", ...args)).stdout);
    expect(transitionsIn(await view("state", "Lander.engine"))).toContain(
      "safe > braking: arm [tanks_pressurized] / ignite",
    );
    expect(successionsIn(await view("action", "Lander"))).toContain("near_ground > report [below_50_m]");
  });

  it("exports a file as a bundle that reads into the same revision", async () => {
    const api = service.api();
    await cli(api, "ingest", "examples/pump-station.yaml");
    const { stdout } = await runCli(["export", "examples/pump-station.yaml"]);
    expect(await api.ingest(stdout)).toMatchObject({ model: "PumpStation", revision: 1, warnings: [] });
  });

  it("tells faults apart by exit code, and keeps standard output for results", async () => {
    const api = service.api();
    const where = ["--project", api.project, "--url", service.url];
    const results = [
      await spawnCli(["ingest", "test/fixtures/broken.yaml", ...where]),
      await spawnCli(["view", "state", "Nowhere", ...where]),
      await spawnCli(["ingest", "missing.yaml", ...where]),
      await spawnCli(["ingest", "examples/pump-station.yaml"]),
      await spawnCli(["view", "state", "M", "--project", "p", "--url", `http://127.0.0.1:${await freePort()}`]),
    ];
    expect(results.map(({ code, stdout }) => [code, stdout])).toEqual([1, 1, 2, 2, 3].map((code) => [code, ""]));
    expect(results[0].stderr).toContain(
      'test/fixtures/broken.yaml:4:33: error: There is no state "runing". Did you mean "running"?',
    );
  });

  it.each(["serve", "export", "ingest", "view", "check", "draw"])("has help for %s", async (command) => {
    expect(await runCli([command, "--help"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`behavior-projector ${command}`),
    });
  });
});

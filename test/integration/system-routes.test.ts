import { beforeAll, expect, it } from "vitest";
import { tangle } from "../support/families.ts";
import { serviceForTest, useService } from "../support/harness.ts";
import { example, toggle } from "../support/models.ts";
import { runCli } from "../support/service.ts";
import { stepsOf } from "../support/systems.ts";

const service = useService({
  QUERY_THREADS: "1",
  EXPLORE_CONFIGURATIONS: "500000000",
  EXPLORE_MEMORY_MIB: "8000",
});
const AIRLOCK = "examples/airlock.py:Airlock";
const view = { view_id: "Airlock" };
const post = (api, path, query, body, init = {}) =>
  api.send("POST", path, query, { body: JSON.stringify(body), ...init });
const printed = async (...args) => JSON.parse((await runCli([...args, "--format", "json"])).stdout);

let bundle = "";
beforeAll(async () => {
  bundle = (await runCli(["export", AIRLOCK])).stdout;
});

it("serves the system view as the command line draws it, in every format", async () => {
  const api = service.api();
  await api.ingest(bundle);
  const { layout, ...plain } = await api.read("/system-view", { ...view, format: "layout" });
  expect(plain).toEqual(await api.read("/system-view", view));
  expect(plain.parts.map(({ name }) => name).sort()).toEqual(["Airlock", "inner", "outer"]);
  expect(layout.edges.flatMap(({ ids }) => ids).sort()).toEqual(plain.flows.map(({ id }) => id).sort());
  expect((await printed("draw", "system", AIRLOCK)).flows).toEqual(plain.flows);
  const texts = await Promise.all(
    ["svg", "mermaid", "dot"].map(async (format) => (await api.send("GET", "/system-view", { ...view, format })).text),
  );
  expect(texts).toEqual([/^<svg/, /^flowchart/m, /^digraph/].map((start) => expect.stringMatching(start)));
  expect((await api.send("GET", "/system-view", { view_id: "Airlock.innr" })).status).toBe(404);
});

it("lists each rule with its verdict, those that are proved too", async () => {
  const api = service.api();
  await api.ingest(example("backup-power.yaml").replace("most_cranks: 3", "most_cranks: 4"));
  const { rules } = await api.read("/rules", { view_id: "BackupPower" });
  expect(rules.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual([
    "no_overload passed",
    "starter_protected failed",
    "no_dead_transfer passed",
  ]);
  expect(rules[0]).toMatchObject({ part: "BackupPower", kind: "never", condition: "bus.load > generator.rating" });
  expect(await api.read("/rules", { view_id: "BackupPower.bus" })).toEqual({ rules: [], next: null });
});

it("answers as the command line does, with runs that /simulate accepts", async () => {
  const api = service.api();
  expect((await api.ingest(bundle)).findings.error).toBe(0);
  const listed = await api.read("/findings", view);
  expect(await printed("check", AIRLOCK)).toMatchObject(listed);
  const [broken] = listed.findings;
  expect((await post(api, "/simulate", view, { steps: broken.steps })).body.final).toMatchObject({
    inner: ["open"],
    outer: ["open"],
  });
  expect((await post(api, "/reach", view, { condition: "outer=open" })).body).toEqual(
    await printed("reach", AIRLOCK, "outer=open"),
  );
  expect(await api.read("/sequence-view", { ...view, scenario: "going_out" })).toEqual({
    ...(await printed("draw", "sequence", AIRLOCK, "--scenario", "going_out")),
    revision: 1,
  });
  expect(await api.read("/scenarios", view)).toMatchObject({
    scenarios: [{ name: "going_out", part: "", verdict: "passed" }],
    next: null,
  });
});

it("pages findings, and gives one part's with the part at which their runs start", async () => {
  const api = service.api();
  await api.ingest(bundle);
  const { findings: all } = await api.read("/findings", view);
  const first = await api.read("/findings", { ...view, limit: 1 });
  expect([...first.findings, ...(await api.read("/findings", { ...view, cursor: first.next })).findings]).toEqual(all);
  const { findings: own } = await api.read("/findings", { view_id: "Airlock.inner" });
  expect(own).toEqual(all.filter(({ part }) => part === "Airlock.inner"));
  expect((await post(api, "/simulate", { view_id: own[0].steps_view_id }, { steps: own[0].steps })).status).toBe(200);
});

it("shows an edit at once, and still answers for the revision before it", async () => {
  const api = service.api();
  const ask = async (query = {}) =>
    (await post(api, "/reach", { ...view, ...query }, { condition: "inner=open and outer=open" })).body.answer;
  await api.ingest(bundle);
  expect(await ask()).toBe("reachable");
  const mended = JSON.parse(bundle);
  for (const type of Object.values(mended.types).filter(({ label }) => label === "Door"))
    type.transitions.push({ from: "open", to: "locked", event: "lock" });
  await api.ingest(mended);
  expect([await ask(), await ask({ revision: 1 })]).toEqual(["unreachable", "reachable"]);
  expect((await api.read("/findings", view)).findings.filter(({ code }) => code === "rule-broken")).toEqual([]);
});

it("draws a scenario and a run, and describes the routes", async () => {
  const api = service.api();
  await api.ingest(bundle);
  const svg = await api.send("GET", "/sequence-view", { ...view, scenario: "going_out", format: "svg" });
  expect([svg.headers.get("content-type"), svg.text.slice(0, 4)]).toEqual(["image/svg+xml; charset=utf-8", "<svg"]);
  const drawn = await post(api, "/sequence-view", { ...view, format: "mermaid" }, { steps: stepsOf("inner.push") });
  expect(drawn.text).toContain("outside->>p1: push");
  const { paths } = await (await fetch(`${service.url}/openapi.json`)).json();
  expect(Object.keys(paths["/systems-model/sequence-view"])).toEqual(["get", "post"]);
  expect(Object.keys(paths["/systems-model/sequence-view"].get.responses[200].content)).toContain("image/svg+xml");
});

it("draws a rule's run as the command does, and serves timers, whole rules and the table of faults", async () => {
  const api = service.api();
  await api.ingest(example("burner.yaml"));
  const burner = { view_id: "Burner" };
  const rule = "main_valve_closes";
  expect(await api.read("/timeline-view", { ...burner, rule })).toEqual({
    ...(await printed("draw", "timeline", "examples/burner.yaml", "--rule", rule)),
    revision: 1,
  });
  expect((await api.read("/rules", burner)).rules[1].says).toBe("whenever control=locked_out, eventually control=idle");
  expect((await api.read("/table", { ...burner, kind: "faults" })).rows.map((row) => row.slice(0, 3))).toEqual([
    ["gas_stops", "main.jam, safety.jam", "2"],
    [rule, "main.jam", "1"],
  ]);
  const { transitions } = await api.stateView("Burner.main");
  expect(transitions.flatMap(({ trigger_text }) => trigger_text ?? [])).toEqual(["jam (fault)"]);
  const refused = [{}, { rule, scenario: "s" }, { rule, format: "mermaid" }, { rule: "gas_stops" }];
  const answers = await Promise.all(refused.map((query) => api.send("GET", "/timeline-view", { ...burner, ...query })));
  expect(answers.map(({ status }) => status)).toEqual([400, 400, 400, 404]);
});

it("refuses what it cannot find, with the nearest name", async () => {
  const api = service.api();
  await api.ingest(bundle);
  const answers = await Promise.all([
    post(api, "/reach", view, { condition: "iner=open" }),
    post(api, "/reach", view, { conditon: "inner=open" }),
    post(api, "/simulate", view, { steps: stepsOf("outr.push") }),
    api.send("GET", "/sequence-view", { ...view, scenario: "going_in" }),
  ]);
  expect(answers.map(({ body }) => body)).toMatchObject([
    { status: 400, detail: expect.stringMatching(/character 1.*Did you mean "inner"/) },
    { status: 400, detail: expect.stringContaining("{condition, whole?, after?, max_configurations?}") },
    { status: 400, detail: expect.stringContaining('Did you mean "outer"') },
    { status: 404, detail: expect.stringContaining('Did you mean "going_out"') },
  ]);
});

const TANGLE = {
  types: { ...tangle(24).types, Top: {} },
  root: { name: "Tangle", type: "Top", parts: [{ name: "p0", type: "T" }] },
};

it("takes an upload and serves views without exploring, and stops a search when its client leaves", async () => {
  const api = service.api();
  await api.ingest(TANGLE);
  await api.ingest(toggle());
  const client = new AbortController();
  const long = post(api, "/reach", { view_id: "Tangle" }, { condition: "p0=never" }, { signal: client.signal });
  for (let round = 0; round < 50; round++) expect((await api.stateView("Tangle.p0")).states).toHaveLength(2);

  // There is one thread, so this is answered only if the long search has given it up.
  const waiting = post(api, "/reach", { view_id: "M" }, { condition: "on" });
  client.abort();
  await expect(long).rejects.toThrow("aborted");
  expect((await waiting).body.answer).toBe("reachable");
});

it("answers unknown past its settings, and remembers that for the revision", async () => {
  const api = (await serviceForTest({ EXPLORE_SECONDS: "0.3" })).api();
  await api.ingest(TANGLE);
  const ask = async () => (await post(api, "/reach", { view_id: "Tangle" }, { condition: "p0=never" })).body;
  const first = await ask();
  expect([first.answer, first.caveats[0]]).toEqual(["unknown", expect.stringContaining("EXPLORE_SECONDS")]);
  // A second search would stop at another count.
  expect(await ask()).toEqual(first);
  const few = { condition: "p0=never", max_configurations: 10 };
  expect((await post(service.api(api.project), "/reach", { view_id: "Tangle" }, few)).body).toMatchObject({
    answer: "unknown",
    configurations: 10,
  });
  const incomplete = async (view_id) =>
    (await api.read("/findings", { view_id })).findings.filter(({ code }) => code === "exploration-incomplete");
  const found = await incomplete("Tangle");
  expect(found).toMatchObject([{ part: "Tangle.p0" }]);
  expect(await incomplete("Tangle")).toEqual(found);
});

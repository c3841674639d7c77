import MarkdownIt from "markdown-it";
import { describe, expect, it } from "vitest";
import { makeTable, traceRequirements, writeTable } from "../../src/index.ts";
import { HOSTILE_NAMES } from "../support/hostile-names.ts";
import { connect, inside, onePart, prepare, system } from "../support/models.ts";
import { runPython } from "../support/python-models.ts";
import { runCli } from "../support/service.ts";
import { machine, open } from "../support/systems.ts";

const tableOf = (model, kind, options?) => makeTable(open(model).model, kind, options);
const plant = system(
  { tank: machine("full > low: drain [open] / refill"), pump: machine("idle > on: refill", "on > idle: stop") },
  { edges: [connect("tank.out", "pump.in")] },
);

it("lists transitions, of the whole model or of one part", () => {
  expect(tableOf(plant, "transitions")).toEqual({
    columns: ["Part", "From", "Event", "Guard", "Effect", "To", "Sends"],
    rows: [
      ["M.tank", "full", "drain", "open", "send refill", "low", "refill"],
      ["M.pump", "idle", "refill", "", "", "on", ""],
      ["M.pump", "on", "stop", "", "", "idle", ""],
    ],
  });
  expect(tableOf(plant, "transitions", { viewId: "M.pump" }).rows).toHaveLength(2);
  expect(() => tableOf(plant, "transitions", { viewId: "M.pmup" })).toThrow('Did you mean "M.pump"?');
});

it("lists an item for its sender and for its receiver", () => {
  const row = ["M.tank", "out", "refill", "M.pump", "in", "send refill", ""];
  for (const viewId of ["M", "M.tank", "M.pump"]) expect(tableOf(plant, "items", { viewId }).rows).toEqual([row]);
});

describe("the matrix", () => {
  const nested = (semantics) =>
    onePart({
      semantics,
      states: [{ name: "on", initial: true }, inside("on", "slow", { initial: true }), inside("on", "fast"), "off"],
      events: ["stop", "idle"],
      transitions: [
        { from: "on", to: "off", event: "stop" },
        { from: "fast", to: "slow", event: "stop", guard: "soft" },
      ],
    });

  it("fills the cell of an inherited transition, and has a column for an event that all states ignore", () => {
    expect(tableOf(nested("bundle"), "matrix")).toEqual({
      columns: ["Part", "State", "stop", "idle"],
      rows: [
        ["M", "on", "off", ""],
        ["M", "slow", "off", ""],
        ["M", "fast", "slow [soft]; off", ""],
        ["M", "off", "", ""],
      ],
    });
  });

  it("inherits nothing in tg-model", () => {
    expect(tableOf(nested("tg-model"), "matrix").rows.map((row) => row[2])).toEqual(["off", "", "slow [soft]", ""]);
  });

  it("fills the cells that a wildcard covers", () => {
    const type = { ...machine("a > b: error", "b > a: error.disk"), semantics: "scxml" };
    expect(tableOf(onePart(type), "matrix").rows).toEqual([
      ["M", "a", "b", "b"],
      ["M", "b", "", "a"],
    ]);
  });
});

describe("requirements", () => {
  const rule = (name, never, verifies) => ({ name, never, verifies });
  const traced = (root, valve = {}) =>
    system({ valve: { ...machine("shut > open: turn", "stuck > shut: free"), ...valve } }, root);
  const verdicts = (model) => traceRequirements(open(model).model).map(({ name, verdict }) => `${name}: ${verdict}`);

  it("are traced to their parts, rules and scenarios", () => {
    const model = traced(
      {
        requirements: [{ name: "free", label: "Free", doc: "It shall not stick." }, "tight", "quiet"],
        allocations: [{ requirement: "free", to: "valve" }, { requirement: "quiet" }],
        rules: [rule("moves", "valve=stuck", "free"), rule("closed", "valve=open", "tight")],
      },
      { scenarios: [{ name: "opens", events: ["turn"], verifies: ["free", "tight"] }] },
    );
    expect(tableOf(model, "requirements").rows).toEqual([
      [
        "free",
        "Free",
        "It shall not stick.",
        "M.valve",
        "rule moves (passed); scenario opens of M.valve (passed)",
        "passed",
      ],
      ["tight", "", "", "", "rule closed (failed); scenario opens of M.valve (passed)", "failed"],
      ["quiet", "", "", "M", "", "unverified"],
    ]);
  });

  it("pass only if all inside them do", () => {
    const root = { requirements: ["safety", "safety.a", "safety.b"], rules: [rule("r", "valve=stuck", "safety.a")] };
    expect(verdicts(traced(root))).toEqual(["safety: unverified", "safety.a: passed", "safety.b: unverified"]);
    root.rules.push(rule("s", "valve=stuck", "b"));
    expect(verdicts(traced(root))).toEqual(["safety: passed", "safety.a: passed", "safety.b: passed"]);
  });

  it("are unknown where a search was cut short", () => {
    const { model } = open(traced({ requirements: ["a"], rules: [rule("r", "valve=open", "a")] }));
    expect(traceRequirements(model, { limits: { configurations: 1 } })).toMatchObject([{ verdict: "unknown" }]);
  });

  it("warn of a misspelled `verifies`, which then verifies nothing", () => {
    const model = traced({ requirements: ["tight"], rules: [rule("r", "valve=stuck", "tihgt")] });
    expect(prepare(model).warnings).toMatchObject([
      { path: "types.Root.rules[0].verifies", message: 'There is no requirement "tihgt". Did you mean "tight"?' },
    ]);
    expect(traceRequirements(open(model).model)).toMatchObject([
      { name: "tight", verdict: "unverified" },
      { name: "tihgt", part: null },
    ]);
  });

  it("refuse an allocation to a part that does not exist", () => {
    expect(
      prepare(traced({ requirements: ["a"], allocations: [{ requirement: "a", to: "vale" }] })).errors,
    ).toMatchObject([
      { path: "types.Root.allocations[0].to", message: 'There is no part "vale". Did you mean "valve"?' },
    ]);
  });
});

describe("users' text", () => {
  const cells = [...HOSTILE_NAMES, "a|b", "*x* _y_ `z`", "<b>&amp;", "[a](b) www.x.org :tada:", 'a,"b"'];

  it("comes back from a CSV reader, behind an apostrophe where it would be a formula", () => {
    const formulas = ["=1+1", "+1", "-A1", "@SUM(A1)", " =1", "a;=1", "\t=1"];
    const plain = cells.filter((cell) => !/[=+@-]/.test(cell));
    const csv = writeTable({ columns: ["=x"], rows: [...formulas, ...plain].map((cell) => [cell]) }, "csv");
    const reader = `import csv, io, json, sys
print(json.dumps([row[0] for row in csv.reader(io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", newline=""))]))`;
    expect(csv).toMatch(/^\ufeff'=x\r\n/);
    expect(JSON.parse(runPython(reader, csv))).toEqual([
      ...["'=x", "'=1+1", "'+1", "'-A1", "'@SUM(A1)", "' =1", "a;'=1", "\t'=1"],
      ...plain,
    ]);
  });

  it("is shown as it is in Markdown", () => {
    const oneLine = cells.filter((cell) => !/[\r\n]/.test(cell));
    const markdown = writeTable({ columns: ["x"], rows: oneLine.map((cell) => [cell]) }, "markdown");
    const shown = new MarkdownIt({ html: true, linkify: true })
      .parse(markdown, {})
      .filter(({ type }) => type === "inline")
      .map(({ children }) =>
        children
          .map(({ type, content }) => (type === "text" ? content : content === "<!---->" ? "" : `!${type}`))
          .join(""),
      );
    expect(shown).toEqual(["x", ...oneLine.map((cell) => cell.trim())]);
  });
});

it("prints the satellite's requirement", async () => {
  expect(await runCli(["table", "requirements", "test/fixtures/satellite.py:Satellite"])).toEqual({
    code: 0,
    stderr: "",
    stdout: [
      "\ufeffRequirement,Name,Text,Allocated to,Verified by,Verdict",
      'shed_load,Shed load,The payload and the heater shall be off while power is low.,Satellite.computer,"rule payload_off_on_low_power (failed); rule heater_off_on_low_power (passed)",failed',
      "",
    ].join("\r\n"),
  });
});

it("lists each of an agent's transitions once in a cell of the matrix", async () => {
  const { stdout } = await runCli(["table", "matrix", "examples/helpdesk-agent.yaml", "--format", "json"]);
  const { columns, rows } = JSON.parse(stdout);
  expect(rows.find(([, state]) => state === "draft")[columns.indexOf("(no event)")]).toBe(
    "human [turns >= 4]; human [turns without a transition >= 3]",
  );
});

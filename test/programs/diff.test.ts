import { readFileSync } from "node:fs";
import { join } from "node:path";
import MarkdownIt from "markdown-it";
import { describe, expect, it } from "vitest";
import { compareModels, writeDiff } from "../../src/index.ts";
import { fleet } from "../support/fleet.ts";
import { connect, onePart, prepare, system, toggle } from "../support/models.ts";
import { folderWith, source } from "../support/python-models.ts";
import { repositoryWith } from "../support/repository.ts";
import { runCli } from "../support/service.ts";
import { machine, open } from "../support/systems.ts";

const compare = (before, after, options?) => compareModels(open(before).model, open(after).model, options);
const changeLines = (text) => text.split("\n").filter((line) => /^[+~-] /.test(line));
const changes = (before, after) => changeLines(writeDiff(compare(before, after), "text"));

describe("changes", () => {
  it("have their names, and their old and new values", () => {
    expect(compare(toggle("ready"), toggle("armed")).diff.changes).toMatchObject([
      {
        change: "updated",
        kind: "transition",
        part: "M",
        name: "off → on on go",
        before: { guard: "ready" },
        after: { guard: "armed" },
      },
    ]);
  });

  it("include what no record holds", () => {
    const version = (state, to) =>
      system(
        { a: machine("x > y: go"), b: {} },
        {
          rules: [{ name: "safe", never: `a=${state}` }],
          scenarios: to === "a" ? [] : [{ name: "tour", interactions: [["a", "go"]] }],
          requirements: [{ name: "r", doc: `Not ${state}.` }],
          allocations: [{ requirement: "r", to }],
        },
      );
    expect(changes(version("x", "a"), version("y", "b"))).toEqual([
      "~ M: rule safe (never: a=x → a=y)",
      '~ M: requirement r (doc: "Not x." → "Not y.")',
      "- M: allocation r → a",
      '+ M: scenario tour (interactions: ["a.go"])',
      "+ M: allocation r → b",
    ]);
  });

  it("include parts, and a new order of declaration", () => {
    const lines = ["a > b: go", "a > c: stop"];
    const reordered = { ...machine(...lines), transitions: machine(...lines).transitions.reverse() };
    expect(changes(system({ p: machine(...lines), q: {} }), system({ p: reordered }))).toEqual([
      "~ M.p: part p (its declarations are reordered or respelled)",
      "- M.q: part q",
    ]);
  });

  it("include an order that decides what happens, beside other changes", () => {
    const parts = (...lines) => ({ p: machine(...lines), q: machine("x > y: ping"), r: machine("x > y: ping") });
    const edges = [connect("p.out", "q.in"), connect("p.out", "r.in")];
    const before = system(parts("a > b: go [g] / ping", "a > c: go [h]"), { edges });
    const after = system(parts("a > c: go [h]", "a > b: go [g] / ping", "b > a: back"), { edges: edges.toReversed() });
    expect(changes(before, after)).toEqual([
      '~ M: part M (order of connections from p.out: ["q.in","r.in"] → ["r.in","q.in"])',
      '~ M.p: part p (order of transitions from a on go: ["b [g]","c [h]"] → ["c [h]","b [g]"])',
      "+ M.p: transition b → a on back",
    ]);
  });

  it("are none between two files of one model that share no id", () => {
    const model = system(
      { a: machine("x > y: go / ping"), b: machine("x > y: ping") },
      { edges: [connect("a.out", "b.in")] },
    );
    const [before, after] = ["old", "new"].map((name) => prepare({ ...model, root: { ...model.root, name } }).value);
    expect(writeDiff(compareModels(before, after), "text")).toBe("new: no changes\n");
  });
});

describe("what a change does", () => {
  const pair = (sent, rules = [{ name: "stays_off", never: "lamp=on" }]) =>
    system(
      {
        button: machine(`up > up: press / ${sent}`, "spare > spare: never / light"),
        lamp: machine("off > on: light", "on > off: reset", "off > off: nudge"),
      },
      { edges: [connect("button.out", "lamp.in")], rules },
    );

  it("is told by findings, verdicts and states, in both directions", () => {
    const forward = compare(pair("nudge"), pair("light")).diff;
    expect(forward.verdicts).toEqual([
      { kind: "rule", part: "M", name: "stays_off", before: "passed", after: "failed" },
    ]);
    expect(forward.findings.new.map(({ code }) => code)).toContain("rule-broken");
    expect(forward.findings.mended.map(({ code }) => code)).toEqual(["state-never-reached", "transition-never-fires"]);
    expect(forward.states).toMatchObject({ now_reachable: [{ part: "M.lamp", name: "on" }], now_unreachable: [] });
    const back = compare(pair("light"), pair("nudge")).diff;
    expect(back.states).toMatchObject({ now_reachable: [], now_unreachable: [{ name: "on" }] });
    expect(back.findings.mended.map(({ code }) => code)).toContain("rule-broken");
  });

  it("does not call a rule mended that was removed", () => {
    expect(compare(pair("light"), pair("light", [])).diff).toMatchObject({
      findings: { mended: [], no_longer_reported: [{ code: "rule-broken" }] },
      verdicts: [{ before: "failed", after: null }],
    });
  });

  it("does not call a state reachable because its finding is hidden", () => {
    const uncertain = pair("nudge");
    uncertain.types.button.actions[0].unknown_sends = "it calls a library";
    const { findings, states, caveats } = compare(pair("nudge"), uncertain).diff;
    expect([findings.mended, states.now_reachable]).toEqual([[], []]);
    expect(findings.no_longer_reported.map(({ code }) => code)).toContain("state-never-reached");
    expect(caveats).toEqual([expect.stringMatching(/^In the new version: Nothing is claimed/)]);
  });
});

describe("Markdown", () => {
  const blocksOf = (markdown) => new MarkdownIt({ html: true }).parse(markdown, {});

  it("has the summary first, and a marked diagram that Mermaid reads", () => {
    const markdown = writeDiff(
      compare(onePart(machine("a > b: go")), onePart(machine("a > b: go", "b > <i>```: back"))),
      "markdown",
    );
    expect(markdown).toMatch(/^## M: 2 changes in 1 part; 1 new finding, 1 mended; 0 verdicts changed\n/);
    const [diagram, ...others] = blocksOf(markdown).filter(({ type }) => type === "fence");
    expect([diagram.info, others, prepare(diagram.content).ok]).toEqual(["mermaid", [], true]);
    expect(diagram.content).toContain("+ back");
    expect(
      blocksOf(markdown)
        .flatMap(({ children }) => children ?? [])
        .map(({ type }) => type),
    ).not.toContain("html_inline");
  });

  it("fits a comment however much has changed, and says what it leaves out", () => {
    const guards = Array.from({ length: 300 }, (_, index) => `größer_${index}`);
    const markdown = writeDiff(compare(fleet(300), fleet(300, guards)), "markdown");
    expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(65_536);
    expect(markdown).toMatch(/^## M: 300 changes in 300 parts.*\nLeft out, to fit a comment: \d+ diagrams/s);
  });
});

it("fits a comment also where escaping makes names longer", async () => {
  const wide = (index) => `${"\u202e\u001b*".repeat(30)}${index}`;
  const parts = Array.from({ length: 30 }, (_, part) => [
    `p${part}`,
    { states: Array.from({ length: 8 }, (_, index) => ({ name: wide(`${part} ${index}`), initial: index === 0 })) },
  ]);
  const cwd = folderWith({
    "old.json": JSON.stringify(system({})),
    "new.json": JSON.stringify(system(Object.fromEntries(parts))),
  });
  const { stdout } = await runCli(["diff", "old.json", "new.json", "--format", "markdown"], { cwd });
  expect(stdout.length).toBeGreaterThan(50_000);
  expect(Buffer.byteLength(stdout)).toBeLessThanOrEqual(64_500);
});

describe("--base", () => {
  const model = source('model.guard("hot", predicate=is_hot)', "from limits import is_hot");
  const limits = (limit) => `def is_hot(ctx, part):\n    return ctx.heat > ${limit}\n`;
  const EDITED = [expect.stringMatching(/^~ Root: guard hot \(code edited: \w{12} → \w{12}\)$/)];

  it("sees an edit in an imported file, from a folder further down, and leaves the repository alone", async () => {
    const { folder, git } = repositoryWith(
      { "m/model.py": model, "m/limits.py": limits(80) },
      { "m/limits.py": limits(90) },
    );
    const state = () => [
      readFileSync(join(folder, ".git/index")),
      git("worktree", "list"),
      git("--no-optional-locks", "status", "--short", "--ignored"),
    ];
    const before = state();
    const { code, stdout } = await runCli(["diff", "model.py:Root", "--base", "HEAD"], { cwd: join(folder, "m") });
    expect([code, changeLines(stdout)]).toEqual([0, EDITED]);
    expect(state()).toEqual(before);
  });

  it("takes the old code even where Python's path leads into the working tree", async () => {
    const { folder } = repositoryWith(
      { "src/model.py": model, "src/limits.py": limits(80) },
      { "src/limits.py": limits(90) },
    );
    const env = { PYTHONPATH: join(folder, "src") };
    expect(changeLines((await runCli(["diff", "model:Root", "--base", "HEAD"], { cwd: folder, env })).stdout)).toEqual(
      EDITED,
    );
  });

  it("reads a model file, and takes one that the commit lacks as new", async () => {
    const [ready, armed] = ["ready", "armed"].map((guard) => JSON.stringify(toggle(guard)));
    const { folder: cwd } = repositoryWith({ "a b.json": ready }, { "a b.json": armed, "new.json": ready });
    const diff = (file) => runCli(["diff", file, "--base", "HEAD"], { cwd });
    expect(changeLines((await diff("a b.json")).stdout)).toEqual([
      '~ M: transition off → on on go (guard: "ready" → "armed")',
    ]);
    expect(await diff("new.json")).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("all of it counts as new"),
      stdout: expect.stringMatching(/^\+ M: part M\n/),
    });
  });

  it.each([
    ["a root class", "model.py:Other"],
    ["a module", "added:Root"],
    ["a module that Python's path finds in the working tree", "on_path:Root"],
  ])("takes %s that the commit lacks as new", async (_, target) => {
    const plain = source("pass");
    const { folder } = repositoryWith(
      { "model.py": plain, "src/other.py": "" },
      { "model.py": `${plain}Other = Root\n`, "added.py": plain, "src/on_path.py": plain },
    );
    const env = { PYTHONPATH: join(folder, "src") };
    expect(await runCli(["diff", target, "--base", "HEAD"], { cwd: folder, env })).toMatchObject({
      code: 0,
      stderr: `warning: "HEAD" does not have ${target}, so all of it counts as new.\n`,
      stdout: expect.stringMatching(/^\+ Root: part Root/),
    });
  });

  it("follows a file that was moved", async () => {
    const { folder: cwd, git } = repositoryWith(
      { "model.py": model, "limits.py": limits(80) },
      { "limits.py": limits(90) },
    );
    git("mv", "model.py", "moved.py");
    expect(changeLines((await runCli(["diff", "moved.py:Root", "--base", "HEAD"], { cwd })).stdout)).toEqual(EDITED);
  });

  it("takes modules that git ignores from the working tree", async () => {
    const { folder: cwd } = repositoryWith(
      { ".gitignore": "generated.py", "m/model.py": `import generated\n${model}`, "m/limits.py": limits(80) },
      { "m/generated.py": "", "m/limits.py": limits(90) },
    );
    expect(changeLines((await runCli(["diff", "m/model.py:Root", "--base", "HEAD"], { cwd })).stdout)).toEqual(EDITED);
  });

  it("says what is wrong with the command", async () => {
    const files = { "m.json": JSON.stringify(toggle()) };
    const { folder: cwd } = repositoryWith(files);
    const failure = (message) => ({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
    expect(await runCli(["diff", "m.json", "--base", "nope"], { cwd })).toEqual(failure('git knows no commit "nope"'));
    expect(await runCli(["diff", "m.json"], { cwd })).toEqual(failure("--base GIT_REF"));
    expect(await runCli(["diff", "m.json", "--base", "HEAD"], { cwd: folderWith(files) })).toEqual(
      failure("in a git repository"),
    );
  });
});

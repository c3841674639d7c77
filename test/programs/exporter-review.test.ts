import { describe, expect, it } from "vitest";
import { traceRequirements } from "../../src/index.ts";
import { exportOf, folderWith, source } from "../support/python-models.ts";
import { runCli } from "../support/service.ts";
import { open } from "../support/systems.ts";

describe("the digest of a guard's code", async () => {
  const prelude = `import functools, os, time
LIMIT = 80
STARTED = time.time()
HERE = os.path.dirname(__file__)
MODES = {"a", "b", "c", "d"}

def margin():
    return 5

class Settings:
    gain = 2

def above(limit):
    return lambda ctx, part: ctx.heat > limit

def by_keyword(ctx, part, *, names):
    return ctx.mode in names

def hot(ctx, part):
    return ctx.heat * Settings.gain > LIMIT - margin() and ctx.mode in MODES and STARTED and HERE
`;
  const body = `model.guard("hot", predicate=hot)
model.guard("made", predicate=above(7))
model.guard("partial", predicate=functools.partial(by_keyword, names=frozenset("wxyz")))
model.action("act", effect=lambda ctx, part: open("one"))
a = model.state("a", initial=True)
model.transition(a, a, model.event("go"), when=lambda ctx, part: ctx.inline == 1)`;
  const text = source(body, prelude);

  async function editedBy(...edits) {
    const edited = edits.reduce((all, [old, now]) => all.replace(old, now), text);
    expect(edited).not.toBe(text);
    const cwd = folderWith({ "old/model.py": text, "new/model.py": edited });
    const { stdout } = await runCli(["diff", "old/model.py:Root", "new/model.py:Root", "--format", "json"], { cwd });
    return JSON.parse(stdout).changes.map(({ name, after }) => `${name}: ${Object.keys(after)}`);
  }

  it("is blind to comments, docstrings, layout, the folder and the time", async () => {
    const prose = 'def hot(ctx: object, part):\n    """Too hot."""\n\n    # Why.\n';
    expect(
      await editedBy(["def hot(ctx, part):\n", prose], ["return 5", "return (\n  5\n)"], ['"one"', "'one'"]),
    ).toEqual([]);
  });

  it.each([
    ["its body", "> LIMIT", ">= LIMIT", "hot"],
    ["a constant", "LIMIT = 80", "LIMIT = 81", "hot"],
    ["a helper", "return 5", "return 6", "hot"],
    ["a class's attribute", "gain = 2", "gain = 3", "hot"],
    ["a value that it has closed over", "above(7)", "above(8)", "made"],
    ["a partial's argument", '"wxyz"', '"wxy"', "partial"],
    ["an effect", '"one"', '"two"', "act"],
    ["an inline guard", "inline == 1", "inline == 2", "a → a on go"],
  ])("changes with %s", async (_, old, now, name) => {
    expect(await editedBy([old, now])).toEqual([`${name}: code`]);
  });
});

describe("the digest of what a guard names", () => {
  const files = {
    "settings.py": `import os, re, time
HERE = os.path.dirname(__file__)
STARTED = time.time()
PATTERN = re.compile("a{101}")
`,
    "late.py": "def limit():\n    return 102\n",
    "model.py": source(
      "for name, predicate in GUARDS.items():\n    model.guard(name, predicate=predicate)",
      `import dataclasses, datetime, enum, operator
from settings import HERE, PATTERN, STARTED as BEGUN

class Checker:
    def holds(self):
        return self.level > 103

@dataclasses.dataclass(slots=True)
class Limits:
    most: int = 104

class Mode(enum.Enum):
    FAST = 105

CHECKER = Checker()
LIMITS = Limits()
TABLE = {}
TABLE.update(a=106)
LEVEL = 1
if TABLE:
    LEVEL = 107
x = 108

def imports_late(ctx, part):
    from late import limit
    return limit()

def compare(how, value):
    return lambda ctx, part: how(ctx.value, value)

GUARDS = {
    "steady": lambda ctx, part: HERE and BEGUN and isinstance(part, Root),
    "imported": lambda ctx, part: PATTERN.match(ctx.text),
    "late": imports_late,
    "method": lambda ctx, part: CHECKER.holds(),
    "default": lambda ctx, part: LIMITS.most,
    "enum": lambda ctx, part: Mode(ctx.mode),
    "filled": lambda ctx, part: TABLE["a"],
    "branch": lambda ctx, part: ctx.level > LEVEL,
    "shadowed": lambda ctx, part: [x for x in ctx.all] and x,
    "slot": compare(operator.eq, Limits(109)),
    "duration": compare(operator.eq, datetime.timedelta(seconds=110)),
    "operator": compare(operator.gt, 0),
}`,
    ),
  };

  it.each([
    ["101", "999", ["imported"]],
    ["102", "999", ["late"]],
    ["103", "999", ["method"]],
    ["104", "999", ["default", "slot"]],
    ["105", "999", ["enum"]],
    ["106", "999", ["filled", "branch"]],
    ["107", "999", ["branch"]],
    ["108", "999", ["shadowed"]],
    ["109", "999", ["slot"]],
    ["110", "999", ["duration"]],
    ["operator.gt", "operator.lt", ["operator"]],
    ["class Checker:", 'if __name__ == "__main__":\n    x = 1\nclass Checker:\n    """Checks."""', []],
  ])("takes an edit of %s for one of the right guards", async (old, now, edited) => {
    const versions = Object.entries(files).flatMap(([name, text]) => [
      [`old/${name}`, text],
      [`new/${name}`, text.replace(old, now)],
    ]);
    const cwd = folderWith(Object.fromEntries(versions));
    const { stdout } = await runCli(["diff", "old/model.py:Root", "new/model.py:Root", "--format", "json"], { cwd });
    expect(JSON.parse(stdout).changes.map(({ name }) => name)).toEqual(edited);
  });
});

it("gives the same bundle after lines have moved, with no path in it", async () => {
  const text = source('model.guard("g", predicate=lambda ctx, part: 2 > 1)\nmodel.state("a", initial=True)');
  const [first, moved] = await Promise.all([exportOf(text), exportOf(`# A comment.\n\n\n${text}`)]);
  expect(moved).toEqual(first);
  expect(first.stdout).toMatch(/"holds_when": "true"/);
  expect(first.stdout).not.toMatch(/\.py/);
});

it("reads nested and shared requirements, and allocations to parts and ports", async () => {
  const requirement = (name, more = "") => `class ${name}(Requirement):
    @classmethod
    def define(cls, model):
        model.name("${name}")
        model.doc("Text of ${name}.")
        ${more}
`;
  const prelude = `from tg_model import Requirement
${requirement("Cool")}
${requirement("Safety", 'model.composed_of("cool", Cool)')}
class Fan(Part):
    @classmethod
    def define(cls, model):
        model.name("Fan")
        model.port("air", direction="out")
        model.allocate_to_system(model.composed_of("stay_cool", Cool))
`;
  const body = `safety = model.composed_of("safety", Safety)
fan = model.composed_of("fan", Fan)
model.allocate(safety.cool, model.composed_of("spare", Fan).air)
model.allocate_to_system(safety)`;
  const { stdout, stderr } = await exportOf(source(body, prelude));
  expect(stderr).toBe("");
  expect(traceRequirements(open(stdout).model)).toMatchObject([
    { name: "safety", label: "Safety", text: "Text of Safety.", allocated_to: ["Root"], verdict: "unverified" },
    { name: "safety.cool", text: "Text of Cool.", allocated_to: ["Root.spare", "Root.fan"] },
  ]);
});

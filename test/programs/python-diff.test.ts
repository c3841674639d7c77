import { expect, it } from "vitest";
import { describeDifference } from "../../src/review/diff/describe-diff.ts";
import { folderWith, source } from "../support/python-models.ts";
import { runCli } from "../support/service.ts";

const MODEL = source(
  `model.parameter("limit", unit="1", initial=3)
rated = model.parameter("rated", unit=kg, initial=10 * kg)
model.attribute("most", unit=kg, expr=rated * 0.5), model.attribute("load", unit=kg, range=(0, 20))
model.attribute("retries", initial=0), model.port("out", direction="out")
model.action("count", effect=count)
idle = model.state("idle", initial=True)
model.transition(idle, idle, model.event("retry"), guard=model.guard("may", predicate=may), effect="count")
model.transition(idle, idle, model.event("lift"), guard=model.guard("light", predicate=light))
model.transition(idle, idle, model.event("ask"), guard=model.guard("switched", predicate=switched))`,
  `from tg_model.execution.behavior import emit_item
from unitflow.catalogs.si import kg
MOST = 3
SWITCHES = {"on": 1}

def may(ctx, part):
    return ctx.get_value(part.retries.stable_id) < MOST

def light(ctx, part):
    return ctx.get_value(part.load.stable_id) <= ctx.get_value(part.most.stable_id)

def switched(ctx, part):
    return SWITCHES.get("on")

def count(ctx, part):
    tried = ctx.get_value(part.retries.stable_id) + 1
    ctx.bind_input(part.retries.stable_id, tried)
    if tried >= ctx.get_value(part.limit.stable_id):
        emit_item(ctx, None, part.out, "gave_up", {"after": tried})
`,
).replace("Root(System)", "Root(Part)");

async function diffOf(old, now, cwd?) {
  const { stdout } = await runCli(["diff", `${old}:Root`, `${now}:Root`, "--format", "json"], { cwd });
  const { changes, caveats } = JSON.parse(stdout);
  return { changes: changes.map(describeDifference), caveats };
}

async function changesBy(old, now) {
  const edited = MODEL.replaceAll(old, now);
  expect(edited).not.toBe(MODEL);
  return (await diffOf("before.py", "after.py", folderWith({ "before.py": MODEL, "after.py": edited }))).changes;
}

it.each([
  ["a renamed local", "tried", "attempts"],
  [
    "an extracted helper",
    "def may(ctx, part):\n    return ctx.get_value(part.retries.stable_id) < MOST",
    "def below(ctx, slot, most):\n    return ctx.get_value(slot.stable_id) < most\n\ndef may(ctx, part):\n    return below(ctx, part.retries, MOST)",
  ],
  [
    "a test that is turned round",
    "return ctx.get_value(part.retries.stable_id) < MOST",
    "if MOST <= ctx.get_value(part.retries.stable_id):\n        return False\n    return True",
  ],
  [
    "an early return",
    "if tried >= ctx.get_value(part.limit.stable_id):\n        emit",
    "if tried < ctx.get_value(part.limit.stable_id):\n        return\n    print(tried)\n    emit",
  ],
  ["a value that is given elsewhere", "class Root(Part):\n", 'class Root(Part):\n    behavior_values = {"limit": 3}\n'],
])("takes %s for no change", async (_, old, now) => {
  expect(await changesBy(old, now)).toEqual([]);
});

it.each([
  ["< MOST", "<= MOST", "guard may (holds_when: retries < 3 → retries <= 3)"],
  ["MOST = 3", "MOST = 4", "guard may (holds_when: retries < 3 → retries < 4)"],
  ["initial=3", "initial=4", "variable limit (initial: 3 → 4)"],
  [
    "class Root(Part):\n",
    'class Root(Part):\n    behavior_values = {"rated": 8}\n',
    expect.stringMatching(/^variable rated \(initial: 10 → 8/),
  ],
  ["rated * 0.5", "rated * 0.9", "variable most (computed: rated * 0.5 → rated * 0.9)"],
  [") + 1", ") + 2", expect.stringMatching(/^action count \(do: retries := retries \+ 1.* → retries := retries \+ 2/)],
  ['{"on": 1}', '{"on": 0}', expect.stringMatching(/^guard switched \(code edited: \w+ → \w+\)$/)],
])("says what the edit of %j to %j does", async (old, now, change) => {
  expect(await changesBy(old, now)).toEqual([change]);
});

it.each([
  ["attribute-formula", "variable limit (computed: rated * 0.9 → rated * 0.5)"],
  [
    "constant-set-by-function",
    expect.stringMatching(/^transition idle → running on start \(code edited: \w+ → \w+\)$/),
  ],
  ["library-object-in-closure", "transition idle → running on start (if: true → false)"],
  ["part-class-attribute", "transition idle → running on start (if: true → false)"],
])("sees the change in the case %s", async (name, change) => {
  const [old, now] = ["old", "new"].map((version) => `test/fixtures/python/diff-${name}-${version}.py`);
  expect((await diffOf(old, now)).changes).toEqual([change]);
});

it("says that it cannot see the edit of a file that a guard reads", async () => {
  const [old, now] = ["old", "new"].map((version) => `test/fixtures/python/diff-file-that-is-read/${version}/model.py`);
  expect((await diffOf(old, now)).caveats).toContainEqual(
    expect.stringContaining('the guard on "start" may read a file'),
  );
});

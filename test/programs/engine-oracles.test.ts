import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { createMachine, initialTransition, raise, transition } from "xstate";
import { replay } from "../../src/system/running/replay.ts";
import { onePart, typeOf } from "../support/models.ts";
import { PYTHON, ROOT } from "../support/paths.ts";
import { GUARDS, randomChart, randomSteps, withoutOwnHistory } from "../support/random-charts.ts";
import { seededRandom } from "../support/random-models.ts";
import { runCli } from "../support/service.ts";

function toXState({ states, transitions, actions }, guardValues) {
  const eventOf = ({ event }) => event.replace(/^done/, "xstate.done");
  function transitionOf({ to, guard, internal, effect }) {
    const { raises } = actions.find(({ name }) => name === effect);
    return {
      target: to && `#${to}`,
      guard: guard && (() => guardValues()[guard]),
      reenter: to !== undefined && !internal,
      actions: [effect, ...(raises ? [raise({ type: raises })] : [])],
    };
  }
  function nodeOf({ name, kind, deep, is_parallel, entry_actions, exit_actions }) {
    const children = states.filter(({ parent_state }) => parent_state === name);
    const on = {};
    for (const each of transitions.filter(({ from }) => from === name)) {
      on[eventOf(each)] = [...(on[eventOf(each)] ?? []), transitionOf(each)];
    }
    return {
      id: name ?? "machine",
      type: is_parallel ? "parallel" : kind,
      history: kind === "history" ? (deep ? "deep" : "shallow") : undefined,
      initial: children.find(({ initial }) => initial)?.name,
      states: Object.fromEntries(children.map((child) => [child.name, nodeOf(child)])),
      entry: entry_actions,
      exit: exit_actions,
      on,
    };
  }
  return createMachine(nodeOf({}));
}

function namesIn(value) {
  return typeof value === "string"
    ? [value]
    : Object.entries(value).flatMap(([name, inner]) => [name, ...namesIn(inner)]);
}

/** What XState makes of the steps: the active states after each, and the actions that it ran. */
function runInXState(chart, steps) {
  let guards = {};
  const machine = toXState(chart, () => guards);
  let [snapshot] = initialTransition(machine);
  return steps.map((step) => {
    guards = step.guards;
    const [next, actions] = transition(machine, snapshot, { type: step.event });
    snapshot = next;
    const types = actions.map(({ type }) => type).filter((type) => !type.startsWith("xstate."));
    return { to: namesIn(next.value).sort(), actions: types };
  });
}

it("steps as XState does on random machines with nesting, regions and history", () => {
  let fired = 0;
  for (let seed = 0; seed < 300; seed++) {
    const random = seededRandom(seed);
    const chart = withoutOwnHistory(randomChart(random));
    const steps = randomSteps(random, 20);
    const { steps: ours, warnings = [] } = replay(typeOf(onePart({ ...chart, semantics: "xstate", guards: GUARDS })), {
      steps,
    });
    // A state's end can lead back to its end, and XState would run that for ever.
    if (warnings.some(({ code }) => code === "endless-step")) continue;
    const actionsOf = ({ actions, effect }) => actions ?? effect.split(", ").filter(Boolean);
    expect(
      ours.map((step) => ({ to: step.to.toSorted(), actions: actionsOf(step) })),
      `seed ${seed}`,
    ).toEqual(runInXState(chart, steps));
    fired += ours.filter(({ outcome }) => outcome === "fired").length;
  }
  expect(fired).toBeGreaterThan(2000);
});

it("steps as tg-model's dispatch_event does on random machines, however their states are nested", async () => {
  const file = "test/fixtures/random_machines.py";
  const runs = JSON.parse(execFileSync(PYTHON, ["-B", file], { cwd: ROOT, encoding: "utf8" }));
  const { stdout: bundle } = await runCli(["export", `${file}:Machines`]);
  for (const [part, steps] of Object.entries(runs)) {
    const ours = replay(typeOf(bundle, part), { steps }).steps.map(({ from: _, ...step }) => step);
    expect(ours, part).toEqual(steps.map(({ guards: _, ...step }) => step));
  }
  expect(new Set(Object.values(runs).flatMap((steps) => steps.map((step) => step.outcome))).size).toBe(3);
});

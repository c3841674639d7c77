import type { Expression } from "../../model/code/tree.ts";
import type { Bounds, Value } from "../../model/values.ts";
import { Unknown } from "../../system/causes.ts";
import { fieldsOfInput, type Input } from "../../system/inputs.ts";
import { computedValue } from "../../system/running/compile-expression.ts";
import { type Given, GivenWorld, NOTHING_GIVEN } from "../../system/running/given-world.ts";
import { type Played, record, stagesOf } from "../../system/running/played.ts";
import { Player } from "../../system/running/player.ts";
import { readRun } from "../../system/running/read-run.ts";
import type { Runner } from "../../system/running/runner.ts";
import type { Held } from "../../system/running/slots.ts";
import {
  type Holder,
  innermostNames,
  type SystemPart,
  type VariableHolder,
  variablesNamedIn,
} from "../../system/system-part.ts";
import type { DerivedRun } from "./derive-tests.ts";

/** A variable, or the name of a field of the input's data. */
export type Setting = VariableHolder | string;

export interface Snapshot {
  states: Map<SystemPart, string>;
  values: Map<Holder, Held>;
}

/** One way to take a step. Its `states` and `values` are those that it may have changed. */
export interface Outcome extends Played, Snapshot {
  /** What it has in place of the run's own values. */
  changes: ReadonlyMap<Setting, Value>;
  externals: ReadonlyMap<Holder, Value>;
  data: ReadonlyMap<string, Value>;
  /** What it has used, with the value that each had before. The world's come first. */
  settings: Map<Setting, { value: Value; bounds: Bounds }>;
}

/** Takes a run's next step with these changes, and then takes it back. `inverted` gives the opposite of its result. */
export type TryStep = (changes?: Outcome["changes"], inverted?: Expression) => Outcome;

/**
 * Takes the run's steps again, a timer's firing as one of them, and lets `visit` try each before it is taken. Returns the
 * configuration at the start.
 */
export function trySteps(
  { system, steps, played }: DerivedRun,
  visit: (tryStep: TryStep, stage: Played) => void,
): Snapshot & Pick<Outcome, "externals"> {
  const variables = variablesNamedIn(system.parts);
  const computed = variables.filter(({ variable }) => variable.computed !== undefined);
  const external = variables.filter(({ variable }) => variable.external);
  const player = new Player(system);
  const { runner, world } = player;
  const trialWorld = new GivenWorld(system);
  const externalsNow = (): Map<Holder, Value> =>
    new Map(external.map((holder) => [holder, world.valueOf({ holder, bounds: holder.variable })]));

  const { atStart, from } = readRun(system, { steps });
  player.start(atStart, from);
  const start = { ...snapshotOf(runner, computed), externals: externalsNow() };
  for (const step of played.slice(1)) {
    const { given = NOTHING_GIVEN } = step;
    world.begin(given);
    const all = { ...given, set: externalsNow() };
    for (const stage of stagesOf(step)) {
      const { input } = stage;
      if (!input) continue;
      const trial = { input, given: all, computed };
      visit((changes = new Map(), inverted) => tryStep(runner, trialWorld, { ...trial, changes, inverted }), stage);
      if (runner.run(runner.offerOf(input), world) !== "done") runner.slots.undo();
    }
  }
  return start;
}

interface Trial {
  input: Input;
  given: Given;
  changes: Outcome["changes"];
  inverted?: Expression;
  computed: readonly VariableHolder[];
}

function tryStep(runner: Runner, world: GivenWorld, { input, given, changes, inverted, computed }: Trial): Outcome {
  const { slots, frame } = runner;
  const declared = fieldsOfInput(input);
  const data = new Map(given.data);
  // Real code may read a field on which nothing depends.
  for (const [name, bounds] of declared ?? [])
    if (!data.has(name)) data.set(name, world.usualValue({ holder: input.part.field(name), bounds }));
  const externals = new Map(given.set);
  const replaced = new Map<number, number>();
  for (const [setting, value] of changes) {
    const slot = typeof setting === "string" ? undefined : slots.slotOf(setting);
    if (typeof setting === "string") data.set(setting, value);
    else if (!slot) externals.set(setting, value);
    else {
      replaced.set(slot.index, slots.read(slot.index));
      slots.codes[slot.index] = slot.codeOf(value);
    }
  }

  const used = new Set<number>();
  slots.used = used;
  frame.inverted = inverted;
  const played = record(runner, input, () =>
    runner.run(runner.offerOf(input), world.begin({ ...given, data, set: externals })),
  );
  slots.used = undefined;
  frame.inverted = undefined;

  const settings: Outcome["settings"] = new Map();
  for (const [asked, value] of (frame.answers ?? []) as Map<Setting, Value>) {
    if (typeof asked === "string") data.set(asked, value);
    settings.set(asked, { value, bounds: typeof asked === "string" ? (declared?.get(asked) ?? {}) : asked.variable });
  }
  const snapshot = snapshotOf(runner, computed, used);
  slots.undo();
  for (const slot of slots.variables.filter(({ index, holder }) => used.has(index) && !isStarted(holder))) {
    const value = slots.valueIn(slot);
    if (!(value instanceof Unknown)) settings.set(slot.holder, { value, bounds: slot.holder.variable });
  }
  for (const [index, code] of replaced) slots.codes[index] = code;
  return { ...played, ...snapshot, changes, externals, data, settings };
}

/** Of these slots, or else of all. */
function snapshotOf({ slots, frame }: Runner, computed: readonly VariableHolder[], used?: Set<number>): Snapshot {
  // A formula's tests are no part of the step.
  frame.happening = undefined;
  const members = slots.members.filter(({ first }) => used?.has(first) ?? true);
  const variables = slots.variables.filter(({ index, holder }) => (used?.has(index) ?? true) && !isStarted(holder));
  return {
    states: new Map(members.map((each) => [each.part, innermostNames(slots.configurationOf(each).active).join()])),
    values: new Map([
      ...variables.map((slot) => [slot.holder, slots.valueIn(slot)] as const),
      ...computed.map((holder) => [holder, computedValue(holder, frame)] as const),
    ]),
  };
}

function isStarted(holder: Holder): boolean {
  return holder === holder.part.started;
}

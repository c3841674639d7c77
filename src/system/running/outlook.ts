import * as z from "zod";
import { withAncestors } from "../../model/collections.ts";
import { idPrefix } from "../../model/ids.ts";
import { stateId, transitionId } from "../../model/local-ids.ts";
import { drawnTargets } from "../../model/machine.ts";
import { SECOND, showTime } from "../../model/time.ts";
import { declaredKind, kindOfValue, VALUE_KINDS, type Value, valueSchema } from "../../model/values.ts";
import { type FieldBounds, fieldsOfInput, type Input, inputOf, takersOf } from "../inputs.ts";
import type { System } from "../system.ts";
import { innermostNames, keyOf, type SystemPart } from "../system-part.ts";
import { describeTimer, type Timer } from "../timers.ts";
import type { Given, GivenWorld } from "./given-world.ts";
import type { Happening } from "./happening.ts";
import { outcomeOf, type Played, record, STEP_OUTCOMES, stagesOf } from "./played.ts";
import { dueAt, type Player } from "./player.ts";
import { RunReader } from "./read-run.ts";
import { dataOf, type RunStep, runStepSchema, stepOf } from "./run.ts";
import type { Slots } from "./slots.ts";
import { type Answer, askedAs, type World } from "./world.ts";

/** The guards' values and the external variables for the step that comes next. */
export const outlookRequestSchema = runStepSchema.pick({ guards: true, set: true }).extend({
  /** Inputs that are to be tried with this `data`, in the place of the usual. */
  inputs: z.array(runStepSchema.pick({ part: true, event: true, send: true, port: true, data: true })).nullish(),
});
export type OutlookRequest = z.infer<typeof outlookRequestSchema>;

/** Something that a step can give a value, and the value that it has otherwise. */
const settingSchema = z.object({
  name: z.string(),
  value: valueSchema,
  type: z.enum(VALUE_KINDS).optional(),
  range: z.array(z.number()).optional(),
  values: z.array(valueSchema).optional(),
  unit: z.string().optional(),
});
type Setting = z.infer<typeof settingSchema>;

const triedSchema = z.object({
  step: runStepSchema,
  outcome: z.enum(STEP_OUTCOMES),
  to: z.array(z.string()),
  fields: z.array(settingSchema).optional(),
});
type Tried = z.infer<typeof triedSchema>;

const timerSchema = z.object({
  part: z.string(),
  name: z.string().describe("Such as `after 5 s` or `tick every 1 s`."),
  state: z.string().optional().describe("The state in which it runs."),
  opens_in: z.number().describe("The seconds until it can fire."),
  due_in: z.number().nullable().describe("The seconds until it must. Null if it may never."),
  early: triedSchema
    .optional()
    .describe("For a window that opens before any timer is due: the step that fires it as soon as it can."),
});

/** Where a run has come to, as a diagram shows it, and how it can go on. */
export const outlookSchema = z.object({
  /** The active states, and those that are drawn around them. */
  state_ids: z.array(z.string()),
  /** The transitions that the last step took, and their parts. */
  transition_ids: z.array(z.string()),
  part_ids: z.array(z.string()),
  /** The inputs that some transition waits for. `to` has the innermost states of the first part that would move. */
  inputs: z.array(triedSchema),
  /** The timers that run, the first due first. Only where the parts have timers. */
  timers: z.array(timerSchema).optional(),
  /** The `wait` up to the first of them that is sure to fire. */
  next_wait: z.string().optional(),
  /** The guards that those inputs and timers would ask. */
  guards: z.array(z.object({ part: z.string(), name: z.string(), value: z.boolean() })),
  /** The external variables, where the parts have any. */
  variables: z.array(settingSchema).optional(),
  /** The rules that the run has broken so far, if any. `step` counts from 1, and the start has 0. */
  broken_rules: z
    .array(z.object({ part: z.string(), name: z.string(), step: z.int(), message: z.string() }))
    .optional(),
  /** By variable, where any has one. */
  units: z.record(z.string(), z.string()).optional(),
});
export type Outlook = z.infer<typeof outlookSchema>;

/** Tries each input and takes it back, so the runner ends where it was. */
export function outlookOf(system: System, player: Player, last: Played, request: OutlookRequest): Outlook {
  const { runner, world } = player;
  const fired = stagesOf(last)
    .flatMap(({ ending, happened }) => (ending === "done" ? happened : []))
    .filter(({ transitions }) => transitions.length > 0);
  const reader = new RunReader(system);
  const given = reader.given(request, "`outlook`");
  const byInput = new Map(request.inputs?.map((step) => [keyOfInput(step), step.data]));
  function givenFor(input: Input): Given {
    const data = byInput.get(keyOfInput(stepOf(input, [])));
    return data === undefined ? given : { ...given, data: reader.given({ data }, "`outlook`", input).data };
  }
  world.begin(given);
  const holders = system.parts.flatMap((part) => [...part.variables.values()]);
  const units = holders.flatMap((holder) => (holder.variable.unit ? [[keyOf(holder), holder.variable.unit]] : []));
  const variables = holders
    .filter(({ variable }) => variable.external)
    .map((holder) => settingOf(keyOf(holder), holder.variable, world.valueOf({ holder, bounds: holder.variable })));
  return {
    state_ids: activeIds(runner.slots),
    transition_ids: [...new Set(fired.flatMap(transitionIds))],
    part_ids: [...new Set(fired.flatMap(({ part }) => part?.id ?? []))],
    ...tryInputs(system, player, givenFor),
    ...(variables.length > 0 && { variables }),
    ...(units.length > 0 && { units: Object.fromEntries(units) }),
  };
}

function keyOfInput({ part, event, send, port }: RunStep): string {
  return JSON.stringify([part, event, send, port].map((name) => name ?? ""));
}

function settingOf(name: string, bounds: FieldBounds, value: Value): Setting {
  const { range, values, unit } = bounds;
  const type = declaredKind(bounds) ?? kindOfValue(value);
  return {
    name,
    value,
    ...(type && { type }),
    ...(range && { range }),
    ...(values && { values }),
    ...(unit && { unit }),
  };
}

function activeIds(slots: Slots): string[] {
  return slots.members.flatMap((member) => {
    const prefix = idPrefix(member.part.id);
    const nodes = slots.configurationOf(member).active.flatMap(({ node }) => node ?? []);
    return Array.from(withAncestors(nodes), (node) => prefix + stateId(node));
  });
}

function transitionIds({ part, transitions }: Happening): string[] {
  if (!part) return [];
  const prefix = idPrefix(part.id);
  return transitions.flatMap(({ written }) =>
    written ? drawnTargets(written).map((target) => prefix + transitionId(written, target)) : [],
  );
}

function tryInputs(
  system: System,
  player: Player,
  givenFor: (input: Input) => Given,
): Pick<Outlook, "inputs" | "timers" | "next_wait" | "guards"> {
  const { runner, world } = player;
  const guards = new Map<string, Outlook["guards"][number]>();
  function attempt(input: Input): Tried | undefined {
    // The step names only the guards that it needs, so that a run stays short.
    const unusual: Answer[] = [];
    const watched: World = {
      holds(question) {
        const { part, assumed, repeats } = question;
        const value = world.holds(question);
        const name = askedAs(question);
        // A loop would ask without end.
        if (repeats <= 1 || value !== assumed) guards.set(`${part.order} ${name}`, { part: part.path, name, value });
        if (value !== assumed) unusual.push([question, value]);
        return value;
      },
      valueOf: (question) => world.valueOf(question),
      overrule(part, name, reads) {
        const value = world.overrule(part, name, reads);
        if (value !== undefined) guards.set(`${part.order} ${name}`, { part: part.path, name, value });
        if (value === false)
          unusual.push([{ part, name, fullName: name, repeats: 0, assumed: true, cause: undefined }, value]);
        return value;
      },
      mayRelent: () => world.mayRelent(),
    };
    const given = givenFor(input);
    world.begin(given);
    const played = record(runner, input, () => runner.run(runner.offerOf(input), watched));
    runner.slots.undo();
    const outcome = outcomeOf(played);
    if (outcome === "no_match") return undefined;
    const moved = outcome === "fired" ? played.happened.find((each) => each.outcome === "fired") : undefined;
    const fields = fieldsToSet(input, world, given);
    return {
      step: { ...stepOf(input, unusual), ...dataOf(fields.map(({ name, value }) => [name, value])) },
      outcome,
      to: innermostNames(moved?.to ?? []),
      ...(fields.length > 0 && { fields }),
    };
  }
  const inputs = system.inputs.of(runner.slots.members.map(({ part }) => part)).flatMap((each) => attempt(each) ?? []);
  const timers = runner.slots.clocks.length > 0 && runningTimers(player, attempt);
  return { inputs, ...timers, guards: [...guards.values()] };
}

function runningTimers(
  { agenda, now }: Player,
  attempt: (input: Input) => Tried | undefined,
): Pick<Outlook, "timers" | "next_wait"> {
  const pending = [...agenda.pending].sort((a, b) => dueAt(a) - dueAt(b) || 0);
  const next = pending[0] ? dueAt(pending[0]) : Number.POSITIVE_INFINITY;
  const timers = pending.map((each) => {
    const timer = each.clock as Timer;
    const { part, state, low, high } = timer;
    const opens = Math.max(now, each.since + low);
    // What a later timer asks and does depends on what happens before it.
    const tried = opens <= next ? attempt(inputOf(timer)) : undefined;
    const wait = opens > now && { wait: showTime(opens - now) };
    return {
      part: part.path,
      name: describeTimer(timer),
      ...(state && { state: state.name }),
      opens_in: (opens - now) / SECOND,
      due_in: Number.isFinite(high) ? (dueAt(each) - now) / SECOND : null,
      ...(tried && low < high && { early: { ...tried, step: { ...wait, ...tried.step } } }),
    };
  });
  return { timers, ...(Number.isFinite(next) && { next_wait: showTime(next - now) }) };
}

/** Those that are declared, or else those that are given or that trying the input has read. */
function fieldsToSet(input: Input, world: GivenWorld, { data }: Given): Setting[] {
  const declared = fieldsOfInput(input);
  if (!declared) return [...data, ...world.missing].map(([name, value]) => settingOf(name, {}, value));
  const taker = takersOf(input)[0] as SystemPart;
  return Array.from(declared, ([name, bounds]) =>
    settingOf(
      name,
      bounds,
      data.has(name) ? (data.get(name) as Value) : world.usualValue({ holder: taker.field(name), bounds }),
    ),
  );
}

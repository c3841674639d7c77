import * as z from "zod";
import { diagnosticSchema, listDiagnostics } from "../../model/diagnostic.ts";
import { RequestError } from "../../model/request-error.ts";
import { SECOND } from "../../model/time.ts";
import { namesOf } from "../../statechart/configuration.ts";
import { OUTCOMES } from "../../statechart/step.ts";
import { rulesBrokenBy } from "../rules/watch-run.ts";
import type { System } from "../system.ts";
import { hasMachine, type VariableHolder } from "../system-part.ts";
import { computedValue } from "./compile-expression.ts";
import type { Happening } from "./happening.ts";
import { type Outlook, outlookOf, outlookRequestSchema, outlookSchema } from "./outlook.ts";
import { play } from "./play.ts";
import { outcomeOf, type Played, STEP_OUTCOMES, stagesOf } from "./played.ts";
import type { Player } from "./player.ts";
import { readRun } from "./read-run.ts";
import { dataSchema, runSchema, valuesSchema } from "./run.ts";
import { byKey, carriedData, changedValues, effectsOf } from "./shown-values.ts";

export const simulationRequestSchema = runSchema.extend({ outlook: outlookRequestSchema.nullish() });
export type SimulationRequest = z.infer<typeof simulationRequestSchema>;

const names = z.array(z.string());
/** Since the start. Only where the parts have timers, or the run waits. */
const seconds = z.number().optional();
const configurationSchema = z.record(z.string(), names);

const traceEntrySchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("transition"),
    part: z.string(),
    event: z.string(),
    from: names,
    to: names,
    effect: z.string(),
    /** The variables that it has changed. */
    values: valuesSchema.optional(),
    time: seconds,
  }),
  z.object({
    kind: z.literal("item"),
    item_kind: z.string(),
    source: z.string(),
    source_port: z.string(),
    /** Null where the item leaves the part that is asked. */
    target: z.string().nullable(),
    target_port: z.string(),
    outcome: z.enum(OUTCOMES),
    data: dataSchema.optional(),
    time: seconds,
  }),
]);
export type TraceEntry = z.infer<typeof traceEntrySchema>;

const effectsSchema = z.object({
  trace: z.array(traceEntrySchema),
  configuration: configurationSchema,
  /** All variables, where the parts have any. One whose value is not known is left out. */
  values: valuesSchema.optional(),
  time: seconds,
});

export const simulationSchema = z.object({
  start: effectsSchema,
  steps: z.array(
    effectsSchema.extend({
      part: z.string(),
      event: z.string(),
      send: z.string().optional(),
      port: z.string().optional(),
      outcome: z.enum(STEP_OUTCOMES),
    }),
  ),
  final: configurationSchema,
  /** Only where the request has one. */
  outlook: outlookSchema.optional(),
  warnings: z.array(diagnosticSchema).optional(),
});
export type Simulation = z.infer<typeof simulationSchema>;

/** The answer lists every machine and every variable after every step. */
const MOST_LISTED = 2_000_000;

/** Runs the steps on all parts together. A guard that is not computed holds unless the step says otherwise. */
export function simulate(system: System, run: SimulationRequest): Simulation {
  const variables = system.parts.flatMap((part) => [...part.variables.values()]);
  if ((system.parts.filter(hasMachine).length + variables.length) * run.steps.length > MOST_LISTED) {
    const what = variables.length > 0 ? "machines and variables" : "machines";
    const message = `Steps times ${what} may be ${MOST_LISTED.toLocaleString("en")} at most. Send fewer steps, or choose a part further down.`;
    throw new RequestError("query-too-large", message);
  }
  const steps: Simulation["steps"] = [];
  const waits = run.steps.some(({ wait }) => wait !== undefined && wait !== null);
  let end: { played: Played; player: Player } | undefined;
  const warnings = play(system, readRun(system, run), (played, player) => {
    const isTimed = waits || player.runner.slots.clocks.length > 0;
    steps.push({ ...describeStep(played, player, isTimed), ...valuesNow(variables, player) });
    end = { played, player };
  });
  const { trace, configuration, values, time } = steps[0] as Simulation["steps"][number];
  return {
    start: { trace, configuration, ...(values && { values }), ...(time !== undefined && { time }) },
    steps: steps.slice(run.steps[0]?.start ? 0 : 1),
    final: steps.at(-1)?.configuration ?? configuration,
    ...(run.outlook &&
      end && { outlook: { ...outlookOf(system, end.player, end.played, run.outlook), ...brokenRules(system, run) } }),
    ...(warnings.length > 0 && { warnings: listDiagnostics(warnings) }),
  };
}

function brokenRules(system: System, run: SimulationRequest): Pick<Outlook, "broken_rules"> {
  const broken = rulesBrokenBy(system, run).map(({ part, rule, step, message }) => ({
    part: part.path,
    name: rule.name,
    step,
    message,
  }));
  return broken.length > 0 ? { broken_rules: broken } : {};
}

export function valuesNow(
  variables: readonly VariableHolder[],
  { runner: { slots, frame }, world }: Player,
): Pick<Simulation["start"], "values"> {
  if (variables.length === 0) return {};
  const held = variables.map((holder) => {
    const slot = slots.slotOf(holder);
    if (holder.variable.computed !== undefined) return [holder, computedValue(holder, frame)] as const;
    return [holder, slot ? slots.valueIn(slot) : world.valueOf({ holder, bounds: holder.variable })] as const;
  });
  return { values: byKey(held) };
}

function describeStep(played: Played, { runner: { slots } }: Player, isTimed: boolean): Simulation["steps"][number] {
  const { input } = played;
  const timeOf = ({ time = 0 }: Played): { time?: number } => (isTimed ? { time: time / SECOND } : {});
  return {
    part: input?.part.path ?? "",
    event: input?.event ?? "",
    ...(input?.arrivals && { send: input.event, port: input.port }),
    outcome: outcomeOf(played),
    ...timeOf(played),
    trace: stagesOf(played).flatMap((stage) =>
      stage.happened
        .flatMap((happening) => traceOf(happening, stage))
        .map((entry) => Object.assign(entry, timeOf(stage))),
    ),
    configuration: Object.fromEntries(
      slots.members.map((member) => [member.part.path, namesOf(slots.configurationOf(member).active)]),
    ),
  };
}

function traceOf(happening: Happening, played: Played): TraceEntry[] {
  const { part, event, arrival, outcome, from, to } = happening;
  const entries: TraceEntry[] = [];
  if (arrival) {
    const { source, sourcePort: source_port, targetPort: target_port } = arrival;
    const ends = { source: source.path, source_port, target: part?.path ?? null, target_port };
    entries.push({ kind: "item", item_kind: event, ...ends, outcome, ...carriedData(happening, played) });
  }
  // A machine that was left in a choice can move on, even if it does not take the event.
  if (part && !happening.hasFailed && (outcome === "fired" || happening.transitions.length > 0)) {
    const states = { from: namesOf(from), to: namesOf(to) };
    entries.push({
      kind: "transition",
      part: part.path,
      event,
      ...states,
      effect: effectsOf(happening).join(", "),
      ...changedValues(happening),
    });
  }
  return entries;
}

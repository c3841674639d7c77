import { z } from "zod";
import { diagnosticSchema, listDiagnostics } from "../../model/diagnostic.ts";
import { RequestError } from "../../model/request-error.ts";
import { namesOf } from "../../statechart/configuration.ts";
import { OUTCOMES } from "../../statechart/step.ts";
import type { System } from "../system.ts";
import { hasMachine } from "../system-part.ts";
import type { Members } from "./members.ts";
import { outlookOf, outlookRequestSchema, outlookSchema } from "./outlook.ts";
import { outcomeOf, type Played, play, STEP_OUTCOMES } from "./play.ts";
import { runSchema } from "./run.ts";
import type { Happening, Runner } from "./runner.ts";

export const simulationRequestSchema = runSchema.extend({ outlook: outlookRequestSchema.nullish() });
export type SimulationRequest = z.infer<typeof simulationRequestSchema>;

const names = z.array(z.string());
const configurationSchema = z.record(z.string(), names);

const traceEntrySchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("transition"),
    part: z.string(),
    event: z.string(),
    from: names,
    to: names,
    effect: z.string(),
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
  }),
]);
export type TraceEntry = z.infer<typeof traceEntrySchema>;

const effectsSchema = z.object({ trace: z.array(traceEntrySchema), configuration: configurationSchema });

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

/** The answer lists every machine after every step. */
const MOST_LISTED = 2_000_000;

/** Runs the steps on all parts together. A guard holds unless the step says otherwise. */
export function simulate(system: System, run: SimulationRequest): Simulation {
  if (system.parts.filter(hasMachine).length * run.steps.length > MOST_LISTED) {
    const message = `Steps times machines may be ${MOST_LISTED.toLocaleString("en")} at most. Send fewer steps, or choose a part further down.`;
    throw new RequestError("query-too-large", message);
  }
  const steps: Simulation["steps"] = [];
  let end: { played: Played; runner: Runner } | undefined;
  const warnings = play(system, run, (played, runner) => {
    steps.push(describeStep(played, runner.members));
    end = { played, runner };
  });
  const { trace, configuration } = steps[0] as Simulation["steps"][number];
  return {
    start: { trace, configuration },
    steps: steps.slice(run.steps[0]?.start ? 0 : 1),
    final: steps.at(-1)?.configuration ?? configuration,
    ...(run.outlook && end && { outlook: outlookOf(system, end.runner, end.played, run.outlook) }),
    ...(warnings.length > 0 && { warnings: listDiagnostics(warnings) }),
  };
}

function describeStep(played: Played, members: Members): Simulation["steps"][number] {
  const { input, happened } = played;
  return {
    part: input?.part.path ?? "",
    event: input?.event ?? "",
    ...(input?.arrivals && { send: input.event, port: input.port }),
    outcome: outcomeOf(played),
    trace: happened.flatMap(traceOf),
    configuration: Object.fromEntries(
      members.all.map((member) => [member.part.path, namesOf(members.configurationOf(member).active)]),
    ),
  };
}

function traceOf({ part, event, arrival, outcome, from, to, effect }: Happening): TraceEntry[] {
  const entries: TraceEntry[] = [];
  if (arrival) {
    const { source, sourcePort: source_port, targetPort: target_port } = arrival;
    const target = part?.path ?? null;
    entries.push({ kind: "item", item_kind: event, source: source.path, source_port, target, target_port, outcome });
  }
  // A machine that was left in a choice can move on, even if it does not take the event.
  const hasMoved = outcome === "fired" || from.length !== to.length || from.some((state, index) => state !== to[index]);
  if (part && hasMoved)
    entries.push({ kind: "transition", part: part.path, event, from: namesOf(from), to: namesOf(to), effect });
  return entries;
}

import * as z from "zod";
import { INLINE_GUARD, type TypeDefinition } from "../../model/bundle.ts";
import { type Diagnostic, diagnosticSchema, listDiagnostics, quote, warning } from "../../model/diagnostic.ts";
import { shownName } from "../../model/namespace.ts";
import { suggestFrom } from "../../model/nearest-name.ts";
import { RequestError } from "../../model/request-error.ts";
import { NO_EVENT } from "../../statechart/chart.ts";
import { namesOf } from "../../statechart/configuration.ts";
import { isMatched } from "../../statechart/match-events.ts";
import { statesNamed } from "../../statechart/states-named.ts";
import { behaviorOf } from "../behavior.ts";
import { eventNames } from "../inputs.ts";
import { loneSystem, type System } from "../system.ts";
import type { PartSource, SystemPart } from "../system-part.ts";
import { NOTHING_GIVEN } from "./given-world.ts";
import { play } from "./play.ts";
import { outcomeOf, STEP_OUTCOMES } from "./played.ts";
import { questionNames, type ReadRun, RunReader } from "./read-run.ts";
import { runStepSchema, valuesSchema } from "./run.ts";
import { effectsOf } from "./shown-values.ts";
import { valuesNow } from "./simulate.ts";
import { firstAskedAs } from "./world.ts";

const MOST_STEPS = 1000;

export const replayRequestSchema = z.strictObject({
  from: z.union([z.string(), z.array(z.string())]).nullish(),
  steps: z
    .array(
      runStepSchema
        .pick({ event: true, data: true, set: true })
        .extend({ guards: z.record(z.string(), z.boolean()).nullish() }),
    )
    .max(MOST_STEPS),
});
export type ReplayRequest = z.infer<typeof replayRequestSchema>;

const names = z.array(z.string());

export const replaySchema = z.object({
  steps: z.array(
    z.object({
      event: z.string(),
      outcome: z.enum(STEP_OUTCOMES),
      from: names,
      to: names,
      effect: z.string(),
      /** All the actions that ran, in order, where entry or exit actions are among them. */
      actions: names.optional(),
      values: valuesSchema.optional(),
    }),
  ),
  final: names,
  warnings: z.array(diagnosticSchema).optional(),
});
export type Replay = z.infer<typeof replaySchema>;

/** Simulates one part's machine by itself, and tells of it in the shape that needs no paths. */
export function replay(type: TypeDefinition, request: ReplayRequest, values?: PartSource["values"]): Replay {
  const system = loneSystem({ id: "", name: "the machine", type, values });
  const variables = [...system.top.variables.values()];
  const steps: Replay["steps"] = [];
  const warnings = play(system, readReplay(system, request), (played, player) => {
    const { slots } = player.runner;
    const [member] = slots.members;
    const to = member ? namesOf(slots.configurationOf(member).active) : [];
    const happened = played.ending === "done" ? played.happened : [];
    const effects = happened.flatMap(effectsOf);
    const actions = happened.flatMap((each) => each.actions.map(shownName));
    steps.push({
      event: played.input?.event ?? NO_EVENT,
      outcome: outcomeOf(played),
      from: steps.at(-1)?.to ?? [],
      to,
      effect: effects.join(", "),
      ...(actions.length > effects.length && { actions }),
      ...valuesNow(variables, player),
    });
  });
  return {
    steps: steps.slice(1),
    final: steps.at(-1)?.to ?? [],
    ...(warnings.length > 0 && { warnings: listDiagnostics(warnings) }),
  };
}

function readReplay(system: System, request: ReplayRequest): ReadRun {
  const { top } = system;
  const { chart } = behaviorOf(top);
  checkGuards(top, request);
  const from = statesNamed(chart, [request.from ?? []].flat());
  if (from.length === 0 && chart.states.length > 0 && chart.root.defaults.length === 0) {
    throw new RequestError("bad-request", "The machine has no initial state. Say where to start with `from`.");
  }
  const reader = new RunReader(system);
  const steps = request.steps.map(({ event, guards, ...values }, index) => {
    const input = { part: top, event: event ?? NO_EVENT };
    const given = {
      ...reader.given(values, `Step ${index + 1}`, input),
      guards: new Map([[top, new Map(Object.entries(guards ?? {}))]]),
    };
    return { index, input, given };
  });
  // The start has no step of its own, so the first step's guards choose among initial transitions.
  const atStart = { ...(steps[0]?.given ?? NOTHING_GIVEN), data: NOTHING_GIVEN.data };
  return { from: new Map(from.length > 0 ? [[top, from]] : []), atStart, steps, warnings: unknownEvents(top, request) };
}

/** A misspelled guard would hold by default, and give a wrong answer that looks right. */
function checkGuards(part: SystemPart, { steps }: ReplayRequest): void {
  const known = questionNames(part);
  for (const [index, { guards }] of steps.entries()) {
    const wrong = Object.keys(guards ?? {}).find(
      (name) => !known.has(name) && !known.has(firstAskedAs(name)) && name !== INLINE_GUARD,
    );
    if (wrong === undefined) continue;
    const message = `Step ${index + 1}: the machine has no guard ${quote(wrong)}.${suggestFrom(() => known)(wrong)}`;
    throw new RequestError("bad-request", message);
  }
}

function unknownEvents(part: SystemPart, { steps }: ReplayRequest): Diagnostic[] {
  const known = eventNames(part);
  const suggest = suggestFrom(() => known);
  return steps.flatMap(({ event }, index) =>
    !event || isMatched(known, event, part.type.semantics)
      ? []
      : warning(
          "unknown-event",
          ["steps", index, "event"],
          `The machine has no event ${quote(event)}.${suggest(event)}`,
        ),
  );
}

import { z } from "zod";
import { INLINE_GUARD, type TypeDefinition } from "../model/bundle.ts";
import { type Diagnostic, diagnosticSchema, listDiagnostics, quote, warning } from "../model/diagnostic.ts";
import { shownName } from "../model/namespace.ts";
import { suggestFrom } from "../model/nearest-name.ts";
import { RequestError } from "../model/request-error.ts";
import { resolveCheckedType } from "../model/resolve-type.ts";
import { type Chart, NO_EVENT } from "./chart.ts";
import { compile } from "./compile.ts";
import type { Guards } from "./configuration.ts";
import { givenGuards, namesOf } from "./configuration.ts";
import { isMatched } from "./match-events.ts";
import { guardNames, isAmong } from "./name-guards.ts";
import { statesNamed } from "./states-named.ts";
import { OUTCOMES, start, startIn, step } from "./step.ts";

const MOST_STEPS = 1000;

export const replayRequestSchema = z.strictObject({
  from: z.union([z.string(), z.array(z.string())]).nullish(),
  steps: z
    .array(z.strictObject({ event: z.string().nullish(), guards: z.record(z.string(), z.boolean()).nullish() }))
    .max(MOST_STEPS),
});
export type ReplayRequest = z.infer<typeof replayRequestSchema>;

const names = z.array(z.string());
export const replaySchema = z.object({
  steps: z.array(
    z.object({
      event: z.string(),
      outcome: z.enum(OUTCOMES),
      from: names,
      to: names,
      effect: z.string(),
      /** All the actions that ran, in order, where entry or exit actions are among them. */
      actions: names.optional(),
    }),
  ),
  final: names,
  warnings: z.array(diagnosticSchema).optional(),
});
export type Replay = z.infer<typeof replaySchema>;

const ENDLESS =
  "The machine does not come to rest: its choices, eventless transitions or raised events go round in a circle.";

/** Runs the steps on a type's machine. A guard holds unless the step says otherwise. */
export function replay(type: TypeDefinition, request: ReplayRequest): Replay {
  const { machine } = resolveCheckedType(type);
  const chart = compile(machine);
  checkGuards(chart, type, request);
  const warnings = unknownEvents(chart, type, request);

  const from = statesNamed(chart, [request.from ?? []].flat());
  if (from.length === 0 && chart.states.length > 0 && chart.root.defaults.length === 0) {
    throw new RequestError("bad-request", "The machine has no initial state. Say where to start with `from`.");
  }
  const guardsOf = (index: number): Guards => givenGuards(request.steps[index]?.guards);
  // The start has no step of its own, so the first step's guards choose among initial transitions.
  const first = from.length > 0 ? startIn(chart, from, guardsOf(0)) : start(chart, guardsOf(0));
  if (first.isEndless) warnings.push(warning("endless-step", ["from"], ENDLESS));

  let { configuration } = first;
  let active = namesOf(configuration.active);
  const steps = request.steps.map(({ event: given }, index): Replay["steps"][number] => {
    const event = given ?? NO_EVENT;
    const before = active;
    const result = step(chart, configuration, event, guardsOf(index));
    configuration = result.configuration;
    active = namesOf(configuration.active);
    if (result.isEndless) warnings.push(warning("endless-step", ["steps", index], ENDLESS));
    const effects = result.transitions
      .filter(({ effects }) => effects.length > 0)
      .flatMap(({ effects }) => effects.map(shownName));
    const actions = result.actions.length > effects.length && { actions: result.actions.map(shownName) };
    return { event, outcome: result.outcome, from: before, to: active, effect: effects.join(", "), ...actions };
  });
  return { steps, final: active, ...(warnings.length > 0 && { warnings: listDiagnostics(warnings) }) };
}

/** A misspelled guard would hold by default, and give a wrong answer that looks right. */
function checkGuards(chart: Chart, type: TypeDefinition, { steps }: ReplayRequest): void {
  const known = guardNames(chart, type);
  for (const [index, { guards }] of steps.entries()) {
    const wrong = Object.keys(guards ?? {}).find((guard) => !isAmong(known, guard) && guard !== INLINE_GUARD);
    if (wrong === undefined) continue;
    const message = `Step ${index + 1}: the machine has no guard ${quote(wrong)}.${suggestFrom(() => known)(wrong)}`;
    throw new RequestError("bad-request", message);
  }
}

/** The events that the machine takes or declares. */
export function eventNames({ states }: Chart, type: TypeDefinition): Set<string> {
  const known = new Set([
    ...states.flatMap((state) => [...state.on.keys()]),
    ...type.transitions.flatMap(({ event, manual }) => (manual && event) || []),
    ...type.events.map(({ name }) => name),
  ]);
  known.delete(NO_EVENT);
  return known;
}

function unknownEvents(chart: Chart, type: TypeDefinition, { steps }: ReplayRequest): Diagnostic[] {
  const known = eventNames(chart, type);
  const suggest = suggestFrom(() => known);
  return steps.flatMap(({ event }, index) =>
    !event || isMatched(known, event, type.semantics)
      ? []
      : warning(
          "unknown-event",
          ["steps", index, "event"],
          `The machine has no event ${quote(event)}.${suggest(event)}`,
        ),
  );
}

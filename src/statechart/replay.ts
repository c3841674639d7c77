import { z } from "zod";
import { INLINE_GUARD, type TypeDefinition } from "../model/bundle.ts";
import { groupBy } from "../model/collections.ts";
import { quote } from "../model/diagnostic.ts";
import { suggestFrom } from "../model/nearest-name.ts";
import { RequestError } from "../model/request-error.ts";
import type { StateNode } from "../model/resolve-machine.ts";
import { resolveCheckedType } from "../walker/walk-type.ts";
import { Run } from "./run-machine.ts";
import { buildStatechart, lineage, type Statechart, shownName } from "./statechart.ts";

const MOST_STEPS = 1000;

export const replayRequestSchema = z.strictObject({
  from: z.union([z.string(), z.array(z.string()).max(MOST_STEPS)]).nullish(),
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
      outcome: z.enum(["fired", "no_match", "guard_failed"]),
      from: names,
      to: names,
      effect: z.string(),
    }),
  ),
  final: names,
});
export type Replay = z.infer<typeof replaySchema>;

/** Runs the steps on a type's machine. A guard holds unless the step says otherwise. */
export function replay(type: TypeDefinition, request: ReplayRequest): Replay {
  checkGuards(type, request);
  const chart = buildStatechart(resolveCheckedType(type).machine, type);
  const run = new Run(chart, startOf(chart, [request.from ?? []].flat()));
  const active = (): string[] => run.active.map(shownName);
  const steps = request.steps.map(({ event, guards }) => {
    const from = active();
    const { outcome, taken } = run.step(event || undefined, (guard) => guards?.[guard] !== false);
    const effects = taken.flatMap(({ effect }) => (effect ? [effect.label ?? effect.name] : []));
    return { event: event ?? "", outcome, from, to: active(), effect: effects.join(", ") };
  });
  return { steps, final: active() };
}

/** A misspelled guard would hold by default, and give a wrong answer that looks right. */
function checkGuards(type: TypeDefinition, { steps }: ReplayRequest): void {
  const known = new Set([
    ...type.transitions.flatMap(({ guard }) => guard ?? []),
    ...type.guards.map(({ name }) => name),
  ]);
  for (const [index, { guards }] of steps.entries()) {
    const wrong = Object.keys(guards ?? {}).find((guard) => !known.has(guard) && guard !== INLINE_GUARD);
    if (wrong === undefined) continue;
    throw new RequestError(
      "bad-request",
      `Step ${index + 1}: the machine has no guard ${quote(wrong)}.${suggestFrom(() => known)(wrong)}`,
    );
  }
}

/** `from` is read as `final` is written: a repeated name means the state inside the one named before it. */
function startOf(chart: Statechart, from: readonly string[]): StateNode[] {
  if (from.length === 0) {
    if (chart.initial || chart.states.length === 0) return chart.initial ? [chart.initial] : [];
    throw new RequestError("bad-request", "The machine has no initial state. Say where to start with `from`.");
  }
  const byName = groupBy(chart.states, shownName);
  const start: StateNode[] = [];
  const occupants = new Map<StateNode | undefined, StateNode>();
  for (const name of from) {
    const fitting = byName.get(name) ?? [];
    const parents = [...start.toReversed(), undefined];
    const inner = parents.map((parent) => fitting.find((state) => state.parent === parent)).find(Boolean);
    const state = fitting.length === 1 ? fitting[0] : inner;
    if (!state) {
      const hint = fitting.length > 1 ? " Name the states around it first." : suggestFrom(() => byName.keys())(name);
      throw new RequestError("bad-request", `\`from\` names no single state ${quote(name)}.${hint}`);
    }
    for (const step of lineage(state).filter(({ parent }) => !parent?.definition.is_parallel)) {
      const rival = occupants.get(step.parent) ?? step;
      if (rival !== step)
        throw new RequestError(
          "bad-request",
          `${quote(shownName(rival))} and ${quote(shownName(step))} cannot both be active.`,
        );
      occupants.set(step.parent, step);
    }
    start.push(state);
  }
  return start;
}

import { z } from "zod";
import { groupBy } from "../../model/collections.ts";
import type { Input } from "../inputs.ts";
import type { SystemPart } from "../system-part.ts";

// A run as users give it and get it: a list of steps, with parts named by their paths.

/** By part, its active states. */
export const givenStatesSchema = z.record(z.string(), z.union([z.string(), z.array(z.string())]));

export const runStepSchema = z.strictObject({
  part: z.string().nullish(),
  event: z.string().nullish(),
  send: z.string().nullish(),
  port: z.string().nullish(),
  /** Only in the first step, which then offers nothing: it starts the parts, those named here in these states. */
  start: givenStatesSchema.nullish(),
  guards: z.record(z.string(), z.record(z.string(), z.boolean())).nullish(),
});
export type RunStep = z.infer<typeof runStepSchema>;

export const runSchema = z.strictObject({ from: givenStatesSchema.nullish(), steps: z.array(runStepSchema) });
export const RUN_SHAPE = "{from?, steps: [{part, event, guards?} or {part, send, port}]}";
export type Run = z.infer<typeof runSchema>;

/** A guard that a step asks for. */
export interface Question {
  part: SystemPart;
  name: string;
  /** Tells it from the part's other guards of that name. */
  fullName: string;
  assumed: boolean;
}

export type Choose = (question: Question) => boolean;
export type Answer = readonly [question: Question, value: boolean];

function guardsOf(answers: readonly Answer[]): Pick<RunStep, "guards"> {
  const byPart = Array.from(
    groupBy(answers, ([{ part }]) => part.path),
    ([path, own]) => [path, Object.fromEntries(own.map(([{ fullName }, value]) => [fullName, value]))],
  );
  return byPart.length > 0 ? { guards: Object.fromEntries(byPart) } : {};
}

export function stepOf({ part, event, port, arrivals }: Input, answers: readonly Answer[]): RunStep {
  return { part: part.path, ...(arrivals ? { send: event, port } : { event }), ...guardsOf(answers) };
}

/** The step that starts a run, or none if the run starts as any does by itself. */
export function startOf(answers: readonly Answer[], start: NonNullable<RunStep["start"]> = {}): RunStep[] {
  const isUsual = Object.keys(start).length === 0 && answers.every(([{ assumed }, value]) => assumed === value);
  return isUsual ? [] : [{ start, ...guardsOf(answers) }];
}

/** The runs of parts that cannot affect each other, one after another. */
export function joinRuns(runs: readonly RunStep[][]): RunStep[] {
  const steps = runs.flat();
  const starts = steps.filter(({ start }) => start);
  const guards = Object.fromEntries(starts.flatMap((step) => Object.entries(step.guards ?? {})));
  return [...(starts.length > 0 ? [{ start: {}, guards }] : []), ...steps.filter(({ start }) => !start)];
}

/** `after 3 steps`, or `at the start`. */
export function afterSteps(steps: readonly RunStep[]): string {
  const count = steps.filter(({ start }) => !start).length;
  return count === 0 ? "at the start" : `after ${count.toLocaleString("en")} step${count === 1 ? "" : "s"}`;
}

/** A path below the part at `top`, as seen from further up. */
export function pathUnder(top: string, path: string): string {
  return [top, path].filter(Boolean).join(".");
}

/** The run of the part at `top`, with its paths as seen from further up. */
export function runUnder(top: string, steps: readonly RunStep[]): RunStep[] {
  const moved = <T>(byPart: Record<string, T>): Record<string, T> =>
    Object.fromEntries(Object.entries(byPart).map(([path, value]) => [pathUnder(top, path), value]));
  return steps.map((step) => ({
    ...step,
    ...(step.start ? { start: moved(step.start) } : { part: pathUnder(top, step.part ?? "") }),
    ...(step.guards && { guards: moved(step.guards) }),
  }));
}

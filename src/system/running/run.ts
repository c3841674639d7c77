import * as z from "zod";
import { groupBy } from "../../model/collections.ts";
import { count } from "../../model/count.ts";
import { readWait, showTime } from "../../model/time.ts";
import { type Value, valueSchema } from "../../model/values.ts";
import { Unknown } from "../causes.ts";
import type { Input } from "../inputs.ts";
import { keyOf, pathUnder } from "../system-part.ts";
import { type Answer, askedAs } from "./world.ts";

// A run as users give it and get it: a list of steps, with parts named by their paths.

/** By part, its active states. */
export const givenStatesSchema = z.record(z.string(), z.union([z.string(), z.array(z.string())]));
/** By `part.variable`, or by a field's name. */
export const valuesSchema = z.record(z.string(), valueSchema);
export const dataSchema = z.union([valuesSchema, valueSchema]);
export type EventData = z.infer<typeof dataSchema>;

export const runStepSchema = z.strictObject({
  part: z.string().nullish(),
  event: z.string().nullish(),
  send: z.string().nullish(),
  port: z.string().nullish(),
  /** Only in the first step, which then offers nothing: it starts the parts, those named here in these states. */
  start: givenStatesSchema.nullish(),
  /** Time passes, such as `3 s`. What the step offers comes at the end of that, ahead of the timers that are due just then. */
  wait: z.union([z.string(), z.number()]).nullish(),
  guards: z.record(z.string(), z.record(z.string(), z.boolean())).nullish(),
  data: dataSchema.optional(),
  /** External variables, which keep these values from this step on. */
  set: valuesSchema.nullish(),
});
export type RunStep = z.infer<typeof runStepSchema>;

export const runSchema = z.strictObject({
  from: givenStatesSchema.nullish(),
  steps: z.array(runStepSchema),
  /** The index of the step from which the run repeats for ever. It is played once, and drawn as a loop. */
  loop_from: z.int().min(0).nullish(),
});
export const RUN_SHAPE = "{from?, steps: [{part, event, guards?, data?, set?} or {part, send, port} or {wait}]}";
export type Run = z.infer<typeof runSchema>;

/** Whether the step only sets variables, or only waits. */
export function offersNothing({ set, wait, part, event, send, port, start }: RunStep): boolean {
  return (
    (Boolean(set) || (wait ?? undefined) !== undefined) &&
    [part, event, send, port, start].every((given) => given === undefined || given === null)
  );
}

/** Fields by their names, or the one value that has none. Nothing if there are none. */
export function dataOf(fields: readonly (readonly [name: string, value: Value])[]): Pick<RunStep, "data"> {
  const [first, second] = fields;
  return first ? { data: first[0] === "" && !second ? first[1] : Object.fromEntries(fields) } : {};
}

/** What a step must say to get these answers. It leaves out a guard that keeps its value when it is asked again. */
export function choicesOf(answers: readonly Answer[]): Pick<RunStep, "guards" | "data" | "set"> {
  const guards = answers.flatMap(([question, value]) =>
    "holder" in question || question.name === "" || (question.repeats > 0 && value === question.assumed)
      ? []
      : { question, value },
  );
  const byPart = Array.from(
    groupBy(guards, ({ question }) => question.part.path),
    ([path, own]) => [path, Object.fromEntries(own.map(({ question, value }) => [askedAs(question), value]))],
  );
  const values = answers.flatMap(([question, value]) =>
    "holder" in question && !(value instanceof Unknown) ? { ...question, value } : [],
  );
  const set = values.filter(({ holder }) => holder.variable).map(({ holder, value }) => [keyOf(holder), value]);
  return {
    ...(byPart.length > 0 && { guards: Object.fromEntries(byPart) }),
    ...dataOf(values.filter(({ holder }) => !holder.variable).map(({ holder, value }) => [holder.name, value])),
    ...(set.length > 0 && { set: Object.fromEntries(set) }),
  };
}

export function stepOf({ part, event, port, arrivals }: Input, answers: readonly Answer[]): RunStep {
  return { part: part.path, ...(arrivals ? { send: event, port } : { event }), ...choicesOf(answers) };
}

/** The step that starts a run, or none if the run starts as any does by itself. */
export function startOf(answers: readonly Answer[], start: NonNullable<RunStep["start"]> = {}): RunStep[] {
  const isUsual =
    Object.keys(start).length === 0 &&
    answers.every(([question, value]) => "assumed" in question && question.assumed === value);
  return isUsual ? [] : [{ start, ...choicesOf(answers) }];
}

/** The run with these external variables set at its end. That takes a step of its own only if the last needs other values. */
export function endingWith(steps: readonly RunStep[], set: RunStep["set"]): RunStep[] {
  const last = steps.at(-1);
  if (!set) return [...steps];
  const fits =
    last &&
    last.wait === undefined &&
    Object.entries(last.set ?? {}).every(([key, value]) => !Object.hasOwn(set, key) || set[key] === value);
  return fits ? steps.with(-1, { ...last, set: { ...last.set, ...set } }) : [...steps, { set }];
}

/** The runs of parts that cannot affect each other, one after another. */
export function joinRuns(runs: readonly RunStep[][]): RunStep[] {
  const steps = runs.flat();
  const starts = steps.filter(({ start }) => start);
  const all = <Given>(key: (step: RunStep) => Record<string, Given> | null | undefined): Record<string, Given> =>
    Object.fromEntries(starts.flatMap((step) => Object.entries(key(step) ?? {})));
  const start = {
    start: {},
    guards: all(({ guards }) => guards),
    ...(starts.some(({ set }) => set) && { set: all(({ set }) => set) }),
  };
  return [...(starts.length > 0 ? [start] : []), ...steps.filter((step) => !step.start)];
}

/** How many inputs a run offers. */
export function lengthOf(steps: readonly RunStep[]): number {
  return steps.filter((step) => !step.start && !offersNothing(step)).length;
}

/** `after 3 steps`, `after 1 step and 5 s`, or `at the start`. */
export function afterSteps(steps: readonly RunStep[]): string {
  const time = timeOf(steps);
  const spans = [lengthOf(steps) > 0 && count(lengthOf(steps), "step"), time > 0 && showTime(time)].filter(Boolean);
  return spans.length === 0 ? "at the start" : `after ${spans.join(" and ")}`;
}

/** How long a run that has been checked takes, in microseconds. */
export function timeOf(steps: readonly RunStep[]): number {
  return steps.reduce((sum, { wait }) => sum + Number(readWait(wait ?? 0)), 0);
}

/** The run of the part at `top`, with its paths as seen from further up. */
export function runUnder(top: string, steps: readonly RunStep[]): RunStep[] {
  const moved = <T>(byPath: Record<string, T>): Record<string, T> =>
    Object.fromEntries(Object.entries(byPath).map(([path, value]) => [pathUnder(top, path), value]));
  return steps.map((step) => ({
    ...step,
    ...(step.start ? { start: moved(step.start) } : !offersNothing(step) && { part: pathUnder(top, step.part ?? "") }),
    ...(step.guards && { guards: moved(step.guards) }),
    ...(step.set && { set: moved(step.set) }),
  }));
}

import type { GuardValues, Step } from "../api/shapes.ts";

/** `opening` has the step that starts the parts, if the run has one. It is no input, so it cannot be taken back. */
export interface Run {
  opening: Step[];
  steps: Step[];
}

export function splitRun(steps: readonly Step[]): Run {
  const count = steps[0]?.start ? 1 : 0;
  return { opening: steps.slice(0, count), steps: steps.slice(count) };
}

/** Whether the step only waits, or only sets external variables, or does both. */
export function offersNothing({ set, wait, part, event, send, start }: Step): boolean {
  return (set ?? wait ?? undefined) !== undefined && (part ?? event ?? send ?? start ?? undefined) === undefined;
}

export function onlySets(step: Step): boolean {
  return offersNothing(step) && (step.wait ?? undefined) === undefined;
}

/** The run that an address holds, or nothing if that is damaged. The service judges the names in it. */
export function readRun(text = "[]"): Run | undefined {
  try {
    const steps: unknown = JSON.parse(text);
    return Array.isArray(steps) && steps.every(isStep) ? splitRun(steps) : undefined;
  } catch {
    return undefined;
  }
}

/** The guards that an address sets. None if that is damaged. */
export function readGuards(text = "{}"): GuardValues {
  return readRun(`[{"guards":${text}}]`)?.steps[0]?.guards ?? {};
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

function isStep(step: unknown): step is Step {
  if (!isObject(step)) return false;
  const { part, event, send, port, wait, guards, set } = step;
  const hasNames = [part, event, send, port].every((name) => typeof (name ?? "") === "string");
  return hasNames && !isObject(wait) && isObject(set ?? {}) && Object.values(guards ?? {}).every(isObject);
}

import { computed, signal } from "@preact/signals";
import { posting, read, readAll } from "../api/client.ts";
import type { Guard, Input, Scenario, Settable, Simulation, Step, Value } from "../api/shapes.ts";
import { NO_RUN, placeKeepingFocus, placeWith } from "./links.ts";
import { load } from "./load.ts";
import { isRunning } from "./panel.ts";
import { go, type Place, place, replace } from "./place.ts";
import { project } from "./project.ts";
import { onlySets, readGuards, readRun } from "./read-run.ts";
import { shown } from "./shown.ts";

const runText = computed(() => place.value.run);
const written = computed(() => readRun(runText.value));

export const isRunDamaged = computed(() => !written.value);
export const run = computed(() => written.value ?? { opening: [], steps: [] });

/** How many of the run's steps have been taken. The rest lie ahead. */
export const position = computed(() => {
  const { length } = run.value.steps;
  return /^\d+$/.test(place.value.step ?? "") ? Math.min(length, Number(place.value.step)) : length;
});

export const taken = computed(() => [...run.value.opening, ...run.value.steps.slice(0, position.value)]);

/** The index among all steps, with the opening one, from which the run repeats for ever. */
export const loopFrom = computed(() => {
  const { opening, steps } = run.value;
  const index = /^\d+$/.test(place.value.loop ?? "") ? Number(place.value.loop) : -1;
  return index >= opening.length && index < opening.length + steps.length ? index : undefined;
});

/** The part that runs, with all below it. The diagram may show any of them. */
export const scope = computed(() => shown.value?.tree.get(place.value.on) ?? shown.value?.part);

export const scopeQuery = computed(() =>
  isRunning.value && scope.value
    ? { project_id: project.value, view_id: scope.value.id, revision: shown.value?.revision }
    : undefined,
);
const scopeKey = computed(() => JSON.stringify(scopeQuery.value));

const guardsText = computed(() => place.value.guards);

/** The guards that the user has set. Their names mean something only in one part of one revision. */
const guardValues = computed(() => readGuards(guardsText.value));

export function guardHolds({ part, name, value }: Guard): boolean {
  const own = Object.entries(guardValues.value[part] ?? {});
  return own.find(([each]) => each === name)?.[1] ?? value;
}

export function setGuard({ part, name }: Guard, value: boolean): void {
  const values = guardValues.value;
  const guards = JSON.stringify({ ...values, [part]: { ...values[part], [name]: value } });
  replace(placeKeepingFocus({ on: scope.value?.id, guards }));
}

const setData = signal<{ of: string; inputs: Step[] }>();

/** The inputs whose data the user has set, each with all of it. */
const chosenData = computed(() => (setData.value?.of === scopeKey.value ? setData.value?.inputs : undefined) ?? []);

function isSameInput(one: Step, other: Step): boolean {
  return (["part", "event", "send", "port"] as const).every((key) => one[key] === other[key]);
}

export function withChosenData(step: Step): Step {
  const chosen = chosenData.value.find((each) => isSameInput(each, step));
  return chosen ? { ...step, data: chosen.data } : step;
}

export function fieldValue({ step }: Input, { name, value }: Settable): Value {
  const { data } = withChosenData(step);
  if (typeof data !== "object" || data === null) return data === undefined ? value : data;
  return Object.hasOwn(data, name) ? (data[name] ?? null) : value;
}

export function setField(input: Input, { name }: Settable, value: Value): void {
  const { part, event, send, port } = input.step;
  const fields = input.fields?.map((field) => [field.name, field.name === name ? value : fieldValue(input, field)]);
  const data = name === "" ? value : Object.fromEntries(fields ?? []);
  const others = chosenData.value.filter((each) => !isSameInput(each, input.step));
  setData.value = { of: scopeKey.value, inputs: [...others, { part, event, send, port, data }] };
}

export function forgetData(): void {
  setData.value = undefined;
}

export const simulation = load(
  () =>
    scopeQuery.value && {
      query: scopeQuery.value,
      body: { steps: taken.value, outlook: { guards: guardValues.value, inputs: chosenData.value } },
    },
  async ({ query, body }, signal) => ({
    ...(await read<Simulation>("/simulate", query, posting(body, signal))),
    of: body.steps,
  }),
  ({ query }) => query,
);

/** Whether an input has been given since the last answer. Leaving a field sets a value too, and that must not swallow a click. */
export function isStepPending(): boolean {
  const inputsIn = (steps: readonly Step[] = []): string => JSON.stringify(steps.filter((step) => !onlySets(step)));
  return inputsIn(simulation.value.value?.of) !== inputsIn(taken.value);
}

export const scenarios = load(
  () => scopeQuery.value,
  (query, signal) => readAll<Scenario>("/scenarios", query, signal),
);

export function scenarioKey({ part_id, name }: Scenario): string {
  return `scenario:${part_id}:${name}`;
}

export function placeAtStep(step: number): Place {
  return placeWith({ step: step < run.value.steps.length ? String(step) : undefined });
}

/** A new input takes the place of the steps that lay ahead. */
export function placeAfter(input: Step, before = taken.value): Place {
  return placeWith({ ...NO_RUN, on: scope.value?.id, run: JSON.stringify([...before, input]) });
}

/** The timers that fire meanwhile ask the guards as the user has set them. */
export function waitStep(wait: string): Step {
  const guards = guardValues.value;
  return { wait, ...(Object.keys(guards).length > 0 && { guards }) };
}

/** Setting is a step. It joins one just before it that has only set too, unless that was seen to move something. */
export function setVariable(key: string, value: Value): void {
  const last = taken.value.at(-1);
  const answer = simulation.value.value;
  const hasMoved = answer?.of.length === taken.value.length && answer.steps.at(-1)?.trace.length;
  if (!last || !onlySets(last) || hasMoved) go(placeAfter({ set: { [key]: value } }));
  else replace(placeAfter({ set: { ...last.set, [key]: value } }, taken.value.slice(0, -1)));
}

export function placeOfReset(): Place {
  return placeWith({ ...NO_RUN, panel: "run", on: scope.value?.id, guards: undefined });
}

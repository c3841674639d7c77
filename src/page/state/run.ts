import { computed, signal } from "@preact/signals";
import { call, posting, read, readAll } from "../api/client.ts";
import type { Guard, GuardValues, ReachAnswer, Scenario, Simulation, Step } from "../api/shapes.ts";
import { readPicture } from "../picture/read-picture.ts";
import { splitSequence } from "../picture/split-sequence.ts";
import { NO_RUN, placeWith } from "./links.ts";
import { load } from "./load.ts";
import { isRunning } from "./panel.ts";
import { type Place, place } from "./place.ts";
import { project } from "./project.ts";
import { readRun } from "./read-run.ts";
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

const taken = computed(() => [...run.value.opening, ...run.value.steps.slice(0, position.value)]);

/** The part that runs, with all below it. The diagram may show any of them. */
export const scope = computed(() => shown.value?.tree.get(place.value.on) ?? shown.value?.part);

const scopeQuery = computed(() =>
  isRunning.value && scope.value
    ? { project_id: project.value, view_id: scope.value.id, revision: shown.value?.revision }
    : undefined,
);
const scopeKey = computed(() => JSON.stringify(scopeQuery.value));

const setGuards = signal<{ of: string; values: GuardValues }>();

/** The guards that the user has set. Their names mean something only in one part of one revision. */
const guardValues = computed(
  () => (setGuards.value?.of === scopeKey.value ? setGuards.value?.values : undefined) ?? {},
);

export function guardHolds({ part, name, value }: Guard): boolean {
  const own = Object.entries(guardValues.value[part] ?? {});
  return own.find(([each]) => each === name)?.[1] ?? value;
}

export function setGuard({ part, name }: Guard, value: boolean): void {
  const values = guardValues.value;
  setGuards.value = { of: scopeKey.value, values: { ...values, [part]: { ...values[part], [name]: value } } };
}

export function forgetGuards(): void {
  setGuards.value = undefined;
}

export const simulation = load(
  () => scopeQuery.value && { query: scopeQuery.value, steps: taken.value, guards: guardValues.value },
  ({ query, steps, guards }, signal) =>
    read<Simulation>("/simulate", query, posting({ steps, outlook: { guards } }, signal)),
  ({ query }) => query,
);

export const sequenceRequest = computed(() =>
  scopeQuery.value && position.value > 0
    ? { route: "/sequence-view", query: scopeQuery.value, body: { steps: taken.value } }
    : undefined,
);

export const sequence = load(
  () => sequenceRequest.value,
  async ({ route, query, body }, signal) => {
    const response = await call(route, { ...query, format: "svg" }, posting(body, signal));
    return splitSequence(readPicture(await response.text()).svg);
  },
  ({ query }) => query,
);

export const scenarios = load(
  () => scopeQuery.value,
  (query, signal) => readAll<Scenario>("/scenarios", query, signal),
);

export function scenarioKey({ part_id, name }: Scenario): string {
  return `scenario:${part_id}:${name}`;
}

export const reachAnswer = load(
  () => (scopeQuery.value && place.value.ask ? { query: scopeQuery.value, condition: place.value.ask } : undefined),
  ({ query, condition }, signal) => read<ReachAnswer>("/reach", query, posting({ condition }, signal)),
);

export function placeAtStep(step: number): Place {
  return placeWith({ step: step < run.value.steps.length ? String(step) : undefined });
}

/** A new input takes the place of the steps that lay ahead. */
export function placeAfter(input: Step): Place {
  return placeWith({ ...NO_RUN, on: scope.value?.id, run: JSON.stringify([...taken.value, input]) });
}

export function placeOfReset(): Place {
  return placeWith({ ...NO_RUN, panel: "run", on: scope.value?.id });
}

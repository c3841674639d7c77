import { computed, effect, signal, untracked } from "@preact/signals";
import { hasStatus, isPassing, readAll } from "../api/client.ts";
import type { Model, Part } from "../api/shapes.ts";
import { token } from "../api/token.ts";
import { load } from "./load.ts";
import { place, replace } from "./place.ts";

const FOLLOW_MS = 1000;
/** Between two requests that the service holds until it has news. */
const BREATH_MS = 50;

export const project = computed(() => place.value.project);

/** What the project's field holds. An upload goes there, whether or not it has been opened. */
export const typedProject = signal("");
effect(() => {
  typedProject.value = project.value ?? "";
});

const followed = computed(() => JSON.stringify([project.value, token.value]));
const polled = signal<{ of: string; models?: Model[]; error?: Error }>();
const current = computed(() => (polled.value?.of === followed.value ? polled.value : undefined));

/** Why the page cannot follow the project at present. */
export const projectError = computed(() => current.value?.error);

export function modelsOf(project_id: string, wait_after?: string): Promise<Model[]> {
  return readAll<Model>("/models", { project_id, wait_after }).catch((thrown) =>
    hasStatus(thrown, 404) ? [] : Promise.reject(thrown),
  );
}

let polls = 0;

/** Asks which revision each model is at. What is known stays in sight through an outage, but not through a refusal. */
export async function refreshModels(waitAfter?: string): Promise<void> {
  const of = followed.peek();
  const project_id = project.peek();
  if (!project_id) return;
  const poll = ++polls;
  const result = await modelsOf(project_id, waitAfter).then(
    (models) => ({ models }),
    (error: Error) => ({ error, models: isPassing(error) ? current.peek()?.models : undefined }),
  );
  if (poll === polls) polled.value = { of, ...result };
}

/** When a model was last stored, as long as the project can be followed. */
function lastUpdate(): string | undefined {
  const { models = [], error } = current.peek() ?? {};
  const times = models.map(({ updated_at }) => updated_at);
  return error ? undefined : times.sort().at(-1);
}

effect(() => {
  const of = followed.value;
  let isLeft = false;
  async function follow(): Promise<void> {
    if (isLeft) return;
    if (!document.hidden || polled.peek()?.of !== of) await refreshModels(lastUpdate());
    setTimeout(follow, !document.hidden && lastUpdate() ? BREATH_MS : FOLLOW_MS);
  }
  untracked(follow);
  return () => {
    isLeft = true;
  };
});

/** The project's models, and the parts of their current revisions. */
export const catalog = load(
  () => current.value?.models && { project_id: project.value, models: current.value.models },
  async ({ project_id, models }, signal) => ({
    models,
    parts: models.length > 0 ? await readAll<Part>("/parts", { project_id }, signal) : [],
  }),
  ({ project_id }) => project_id,
);

/** Counting this up has the projects listed afresh. */
export const projectListings = signal(0);

export const projects = load(
  () => ({ listing: projectListings.value }),
  (_, signal) => readAll<{ id: string }>("/projects", {}, signal),
  () => "projects",
);

effect(() => {
  const first = projects.value.value?.[0];
  if (first && !project.value && !typedProject.peek()) replace({ ...place.peek(), project: first.id });
});

import { computed, signal } from "@preact/signals";
import { type Page, readAll, readPage } from "../api/client.ts";
import type { Finding, Rule } from "../api/shapes.ts";
import { type Loaded, load } from "./load.ts";
import { place } from "./place.ts";
import { project } from "./project.ts";
import { shown } from "./shown.ts";

const PAGE_SIZE = 200;

const partQuery = computed(() => {
  if (!shown.value) return undefined;
  const { part, revision, removed } = shown.value;
  return removed.has(part.id) ? undefined : { project_id: project.value, view_id: part.id, revision };
});

const request = computed(() => partQuery.value && { ...partQuery.value, order: "severity", limit: PAGE_SIZE });

export const rules = load(
  () => partQuery.value,
  (query, signal) => readAll<Rule>("/rules", query, signal),
);

/** The rule that has been chosen in a list, by itself or by its finding. */
export const chosenRule = computed(() => {
  const { focus, about = "" } = place.value;
  const [, name] = /^(?:rule|rule-broken|rule-vacuous|exploration-incomplete):(.*)$/s.exec(about) ?? [];
  return rules.value.value?.find((rule) => rule.part_id === focus && rule.name === name);
});

const first = load(
  () => request.value,
  (query, signal) => readPage<Finding>("/findings", { ...query, total: true }, signal),
);

/** More pages count only while the first page is the one that they go on from. */
const longer = signal<{ start: Page<Finding>; value: Page<Finding>; error?: Error }>();

/** The findings of the part and all below it, errors first, as far as they have been fetched. */
export const findings = computed((): Loaded<Page<Finding>> => {
  const more = longer.value;
  return more && more.start === first.value.value ? { ...more, isLoading: false } : first.value;
});

export async function fetchMoreFindings(): Promise<void> {
  const start = first.value.value;
  const sofar = findings.value.value;
  if (!start || !sofar?.next) return;
  longer.value = await readPage<Finding>("/findings", { ...request.value, cursor: sofar.next }).then(
    ({ entries, next }) => ({ start, value: { ...sofar, entries: [...sofar.entries, ...entries], next } }),
    (error: Error) => ({ start, value: sofar, error }),
  );
}

/** Tells a finding from the others of its model. */
export function findingKey({ code, element_id, name }: Finding): string {
  return `${code}:${element_id}:${name}`;
}

/** The rule that a finding's run breaks or might, by its path from the part at which that run's paths start. */
export function rulePathOf({ code, severity, part, name, steps_view_id }: Finding): string | undefined {
  const isOfRule = code === "rule-broken" || (code === "exploration-incomplete" && severity === "error");
  const top = shown.value?.tree.get(steps_view_id);
  return isOfRule && top ? `${part}.${name}`.slice(top.path.length + 1) : undefined;
}

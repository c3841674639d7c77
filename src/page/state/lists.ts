import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { modelRoute, type Page, type Query, readPage } from "../api/client.ts";
import type { Change, Finding } from "../api/shapes.ts";
import { type Loaded, load } from "./load.ts";
import { place } from "./place.ts";
import { project } from "./project.ts";
import { shown } from "./shown.ts";

const PAGE_SIZE = 200;

/** A list that is fetched a page at a time. Its value has all entries so far. */
export interface PagedList<T> {
  loaded: ReadonlySignal<Loaded<Page<T>>>;
  showMore(): Promise<void>;
}

function pagedList<T>(requestOf: () => { route: string; query: Query } | undefined): PagedList<T> {
  const first = load(requestOf, ({ route, query }, signal) =>
    readPage<T>(route, { ...query, limit: PAGE_SIZE, total: true }, signal),
  );
  const longer = signal<{ first: Page<T> | undefined; value: Page<T>; error?: Error }>();
  const loaded = computed(() => {
    const more = longer.value;
    return more && more.first === first.value.value ? { ...more, isLoading: false } : first.value;
  });

  async function showMore(): Promise<void> {
    const request = requestOf();
    const start = first.peek().value;
    const sofar = loaded.peek().value;
    if (!request || !sofar?.next) return;
    const query = { ...request.query, limit: PAGE_SIZE, cursor: sofar.next };
    longer.value = await readPage<T>(request.route, query).then(
      ({ entries, next }) => ({ first: start, value: { ...sofar, entries: [...sofar.entries, ...entries], next } }),
      (error: Error) => ({ first: start, value: sofar, error }),
    );
  }
  return { loaded, showMore };
}

export const findings = pagedList<Finding>(() => {
  if (!shown.value) return undefined;
  const { part, revision } = shown.value;
  return { route: "/findings", query: { project_id: project.value, view_id: part.id, revision, order: "severity" } };
});

export const changes = pagedList<Change>(() => {
  const from = place.value.compare;
  if (!shown.value || !from) return undefined;
  const { model, revision: to } = shown.value;
  return { route: modelRoute(model.name, "changes"), query: { project_id: project.value, from, to, combine: true } };
});

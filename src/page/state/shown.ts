import { computed } from "@preact/signals";
import { modelRoute, readAll } from "../api/client.ts";
import type { Model, Part, Revision } from "../api/shapes.ts";
import { load } from "./load.ts";
import { PartTree } from "./part-tree.ts";
import { place } from "./place.ts";
import { catalog, project } from "./project.ts";

/** The part that the page shows. */
export interface Shown {
  part: Part;
  model: Model;
  revision: number;
  /** The project's parts, with those of this model as they are in the revisions that are shown. */
  tree: PartTree;
  /** The ids of the parts that only the compared revision has. */
  removed: ReadonlySet<string>;
  /** Says why this is not the part that the address names. */
  note?: string;
}

/** A part that is in no revision on the page is looked for in this many earlier ones. */
const MOST_REVISIONS_SEARCHED = 20;

const wanted = computed(() => place.value.part);
const pinned = computed(() => place.value.revision);
const compared = computed(() => place.value.compare);
const models = computed(() => catalog.value.value?.models);
const currentTree = computed(() => new PartTree(catalog.value.value?.parts ?? []));

function loadPartsAt(revisionOf: () => string | undefined) {
  return load(
    () => (models.value?.length && revisionOf() ? { project_id: project.value, revision: revisionOf() } : undefined),
    (query, signal) => readAll<Part>("/parts", query, signal),
  );
}
const pinnedParts = loadPartsAt(() => pinned.value);
const comparedParts = loadPartsAt(() => compared.value);

const knownTree = computed(
  () =>
    new PartTree([
      ...(comparedParts.value.value ?? []),
      ...(pinnedParts.value.value ?? []),
      ...currentTree.value.parts,
    ]),
);
const named = computed(() => (wanted.value ? knownTree.value.find(wanted.value) : currentTree.value.parts[0]));
const isSettled = computed(() => [catalog, pinnedParts, comparedParts].every(({ value }) => !value.isLoading));

/** The last revision that had the wanted part, where none on the page has it. */
const formerTree = load(
  () =>
    isSettled.value && !named.value && wanted.value && models.value
      ? { project_id: project.value, part: wanted.value, models: models.value }
      : undefined,
  async ({ project_id, part, models }, signal) => {
    const lastEditedFirst = models.toSorted((a, b) => b.updated_at.localeCompare(a.updated_at));
    const earlier = Array.from({ length: MOST_REVISIONS_SEARCHED }, (_, back) =>
      lastEditedFirst.map(({ name, revision }) => ({ model: name, revision: revision - back - 1 })),
    );
    const candidates = earlier.flat().filter(({ revision }) => revision > 0);
    for (const query of candidates.slice(0, MOST_REVISIONS_SEARCHED)) {
      const tree = new PartTree(await readAll<Part>("/parts", { project_id, ...query }, signal));
      if (tree.find(part)) return tree;
    }
    return undefined;
  },
);

/** The wanted part and those above it, in whichever revision has it. */
const lineage = computed(() => {
  const tree = named.value ? knownTree.value : formerTree.value.value;
  const part = named.value ?? tree?.find(wanted.value ?? "");
  return tree && part ? tree.upFrom(part) : [];
});

const model = computed(
  () =>
    models.value?.find(({ name }) => name === lineage.value[0]?.model) ??
    (isSettled.value && !formerTree.value.isLoading ? models.value?.[0] : undefined),
);

const shownParts = computed(() => {
  const isOwn = (part: Part): boolean => part.model === model.value?.name;
  const { parts } = currentTree.value;
  const atRevision = pinnedParts.value.value?.filter(isOwn);
  const own = atRevision?.length ? atRevision : parts.filter(isOwn);
  const ids = new Set(own.map(({ id }) => id));
  const removed = (comparedParts.value.value ?? []).filter((part) => isOwn(part) && !ids.has(part.id));
  const byModel = Map.groupBy(parts, (part) => part.model).set(model.value?.name ?? "", [...own, ...removed]);
  return { tree: new PartTree([...byModel.values()].flat()), removed: new Set(removed.map(({ id }) => id)) };
});

export const shown = computed((): Shown | undefined => {
  if (!model.value) return undefined;
  const { name, revision: latest } = model.value;
  const { tree, removed } = shownParts.value;
  const revision = Number(pinned.value) || latest;
  const [asked] = lineage.value;
  const nearest = lineage.value.map(({ id }) => tree.get(id)).find(Boolean);
  const part = nearest ?? tree.childrenOf().find((root) => root.model === name);
  if (!part) return undefined;
  const instead = nearest ? "the nearest part above it" : `the top of ${name}`;
  const absence = asked ? `${asked.path} is not in revision ${revision}.` : "The project has no such part any more.";
  const note = part.id === asked?.id ? undefined : `${absence} This is ${instead}.`;
  return { part, model: model.value, revision, tree, removed, note };
});

export const revisions = load(
  () => model.value && { project_id: project.value, model: model.value },
  ({ project_id, model }, signal) => readAll<Revision>(modelRoute(model.name, "revisions"), { project_id }, signal),
  ({ project_id, model }) => [project_id, model.name],
);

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
  /** The address names this part by the id that it has in another revision. */
  hasOtherId: boolean;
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

/** The revisions that are on the page, the one that is shown first. */
const knownTrees = computed(() => [
  new PartTree(pinnedParts.value.value ?? []),
  currentTree.value,
  new PartTree(comparedParts.value.value ?? []),
]);
const namingTree = computed(() =>
  wanted.value ? knownTrees.value.find((tree) => tree.find(wanted.value ?? "")) : currentTree.value,
);
const named = computed(() => (wanted.value ? namingTree.value?.find(wanted.value) : currentTree.value.parts[0]));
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

/** Whichever revision has the wanted part. */
const homeTree = computed(() => (named.value ? namingTree.value : formerTree.value.value));

/** The wanted part and those above it. */
const lineage = computed(() => {
  const tree = homeTree.value;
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
  const ownTree = new PartTree(own);
  const oldTree = new PartTree(comparedParts.value.value?.filter(isOwn) ?? []);
  const removed = oldTree.parts.flatMap((part) => {
    if (ownTree.counterpart(part, oldTree)) return [];
    const parent = oldTree.get(part.parent_id);
    return { ...part, parent_id: (parent && ownTree.counterpart(parent, oldTree))?.id ?? part.parent_id };
  });
  const byModel = Map.groupBy(parts, (part) => part.model).set(model.value?.name ?? "", [...own, ...removed]);
  return { tree: new PartTree([...byModel.values()].flat()), removed: new Set(removed.map(({ id }) => id)) };
});

export const shown = computed((): Shown | undefined => {
  if (!model.value) return undefined;
  const { name, revision: latest } = model.value;
  const { tree, removed } = shownParts.value;
  const revision = Number(pinned.value) || latest;
  const [asked] = lineage.value;
  const present = lineage.value.map((each) => tree.counterpart(each, homeTree.value ?? tree));
  const nearest = present.find(Boolean);
  const part = nearest ?? tree.childrenOf().find((root) => root.model === name);
  if (!part) return undefined;
  const instead = nearest ? "the nearest part above it" : `the top of ${name}`;
  const absence = asked ? `${asked.path} is not in revision ${revision}.` : "The project has no such part any more.";
  const note = present[0] ? undefined : `${absence} This is ${instead}.`;
  return { part, model: model.value, revision, tree, removed, note, hasOtherId: !note && part.id !== asked?.id };
});

export const revisions = load(
  () => model.value && { project_id: project.value, model: model.value },
  ({ project_id, model }, signal) => readAll<Revision>(modelRoute(model.name, "revisions"), { project_id }, signal),
  ({ project_id, model }) => [project_id, model.name],
);

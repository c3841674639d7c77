import { dequal } from "dequal";
import { idPrefix } from "../../model/ids.ts";
import type { Change } from "../../records/change.ts";
import { changedParts } from "../../records/changed-parts.ts";
import type { PartOutline } from "../../records/outline.ts";
import type { OpenedModel } from "../../system/opened-model.ts";
import { combineChanges } from "../../views/combine-changes.ts";
import { diffRecords } from "../../views/diff-records.ts";
import { elementNames } from "../element-names.ts";
import { type Declaration, listDeclarations } from "./list-declarations.ts";
import { listReorderings } from "./list-reorderings.ts";
import type { Difference } from "./model-diff.ts";
import { recordsToCompare } from "./records-to-compare.ts";
import { isSameType, meansTheSame } from "./same-code.ts";

type Values = Record<string, unknown>;
type Place = Pick<Difference, "part" | "part_id">;
/** A difference that still has all its values. */
type Draft = Omit<Difference, keyof Place>;

/** One version of a part. */
interface Version {
  model: OpenedModel;
  part: PartOutline;
  nameOf(id: string): string;
}

/** A record's fields that its name or its part says already. */
const IMPLIED = /stable_id$|sets$|^(parent_part|trigger|events|effects|item_kind|(source|target)_(path|part_id))$/;

/** By part, in the order of the new model. The two must have been given the same ids. */
export function listDifferences(before: OpenedModel | undefined, after: OpenedModel | undefined): Difference[] {
  const oldNames = before && elementNames(before);
  const newNames = after && elementNames(after);
  return changedParts(before?.outline, after?.outline).flatMap(({ id, before: old, after: now }) => {
    const was = before && old && oldNames && { model: before, part: old, nameOf: oldNames };
    const is = after && now && newNames && { model: after, part: now, nameOf: newNames };
    const { model, part } = (is ?? was) as Version;
    const place = { part: model.tree.pathOf(part), part_id: id };
    return inPart(place, was, is).map(({ change, kind, ...rest }) => ({ change, kind, ...place, ...rest }));
  });
}

function inPart(place: Place, was?: Version, is?: Version): Draft[] {
  const oldType = was?.model.typeOf(was.part);
  const newType = is?.model.typeOf(is.part);
  const changes = combineChanges(
    diffRecords(place, was && recordsToCompare(was.model, was.part), is && recordsToCompare(is.model, is.part)),
  );
  const drafts = new Map(changes.map((change) => [change.id, draftOf(change, was, is)]));
  for (const [key, draft] of declaredIn(idPrefix(place.part_id), was, is)) {
    const { before, after } = drafts.get(key) ?? {};
    drafts.set(key, {
      ...draft,
      before: draft.before && { ...before, ...draft.before },
      after: draft.after && { ...after, ...draft.after },
    });
  }

  const { name } = ((is ?? was) as Version).part;
  const orders = oldType && newType && listReorderings(oldType, newType);
  const own: Draft = {
    change: changeOf(was, is),
    kind: "part",
    name,
    before: was ? { ...settingsOf(was), ...orders?.before } : null,
    after: is ? { ...settingsOf(is), ...orders?.after } : null,
  };
  const differences = [own, ...drafts.values()].flatMap(trimmed);
  // Whatever else makes a new revision must not pass unseen.
  if (differences.length > 0 || !oldType || !newType || isSameType(oldType, newType)) return differences;
  return [{ ...own, before: { declarations: "as they were" }, after: { declarations: "reordered or respelled" } }];
}

function changeOf(before: unknown, after: unknown): Difference["change"] {
  return !before ? "created" : after ? "updated" : "deleted";
}

function settingsOf({ model, part }: Version): Values {
  const { label, anchor, semantics, as_written, no_inheritance, runtime_differs } = model.typeOf(part);
  const parent = model.tree.get(part.parent_id ?? "")?.name;
  return { name: part.name, parent, label, anchor, semantics, as_written, no_inheritance, runtime_differs };
}

function draftOf({ change, kind, id, name, before, after }: Change, was?: Version, is?: Version): Draft {
  return { change, kind, element_id: id, name, before: byNames(before, was), after: byNames(after, is) };
}

/** A record with names in the place of ids. */
function byNames(record: Values | null, version?: Version): Values | null {
  if (!record || !version) return null;
  const entries = Object.entries(record).flatMap(([key, value]): [string, unknown][] => {
    if (IMPLIED.test(key) || (key === "kind" && value === "state")) return [];
    if (key.endsWith("_ids")) return [[key.replace("_ids", "s"), (value as string[]).map(version.nameOf)]];
    return [[key, key.startsWith("parent_") && value ? version.nameOf(value as string) : value]];
  });
  return Object.fromEntries(entries);
}

/** By a record's id, or else by a key of its own. */
function declaredIn(prefix: string, before?: Version, after?: Version): Map<string, Draft> {
  const keyOf = ({ kind, name, halfId }: Declaration): string => (halfId ? prefix + halfId : `${kind} ${name}`);
  const byKey = (version?: Version) =>
    new Map(
      version && listDeclarations(version.model.typeOf(version.part), version.part).map((each) => [keyOf(each), each]),
    );
  const old = byKey(before);
  const now = byKey(after);
  const drafts = new Map<string, Draft>();
  for (const [key, { kind, name, halfId }] of new Map([...old, ...now])) {
    const was = old.get(key)?.values ?? null;
    const is = now.get(key)?.values ?? null;
    if (dequal(was, is) || (halfId && !(was && is))) continue;
    drafts.set(key, {
      change: changeOf(was, is),
      kind,
      ...(halfId && { element_id: key }),
      name,
      before: was,
      after: is,
    });
  }
  return drafts;
}

/** Keeps the fields that differ, or of what has come or gone, those that say anything. */
function trimmed(draft: Draft): Draft[] {
  const { before, after } = draft;
  const says = (key: string, value: unknown): boolean =>
    key === "initial" || key === "tolerates"
      ? (value ?? null) !== null
      : Boolean(value) && !(Array.isArray(value) && value.length === 0);
  const keys = Object.keys({ ...before, ...after }).filter((key) =>
    before && after
      ? !meansTheSame(key, before[key], after[key])
      : says(key, (before ?? after)?.[key]) && !["name", "parent", "semantics", "code"].includes(key),
  );
  const pick = (values: Values | null) => values && Object.fromEntries(keys.map((key) => [key, values[key] ?? null]));
  return before && after && keys.length === 0 ? [] : [{ ...draft, before: pick(before), after: pick(after) }];
}

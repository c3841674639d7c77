import type { TypeDefinition } from "../model/bundle.ts";
import { append } from "../model/collections.ts";
import { ID_PREFIX_LENGTH, idPrefix } from "../model/ids.ts";
import type { ItemFlowRecord } from "../records/behavior-records.ts";
import type { Outline, PartOutline } from "../records/outline.ts";

/** Answers questions about one outline's parts. */
export interface PartTree {
  outline: Outline;
  get(id: string): PartOutline | undefined;
  /** More than one part fits a path where names hold dots. */
  atPath(path: string): PartOutline[];
  /** The part that would own a record with this id. */
  ownerOf(recordId: string): PartOutline | undefined;
  pathOf(part: PartOutline): string;
  /** By name. */
  childrenOf(part: PartOutline): ReadonlyMap<string, PartOutline>;
  /** `part` and those above it, from the inside out. */
  upFrom(part: PartOutline): PartOutline[];
  /** `part` and the parts up to `depth` levels below it, parents first. */
  below(part: PartOutline, depth: number): PartOutline[];
  /** The parts that send items to `part`. */
  sendersTo(part: PartOutline): PartOutline[];
  flowsTo(part: PartOutline): ItemFlowRecord[];
  /** The parts above `part` whose actions send from its ports. */
  sendersAbove(part: PartOutline): PartOutline[];
}

/** What running parts needs of a model: its tree, and the types of at least those parts and the ones above them. */
export interface TypedTree {
  tree: PartTree;
  typeOf(part: PartOutline): TypeDefinition;
}

export function buildPartTree(outline: Outline): PartTree {
  const byId = new Map<string, PartOutline>();
  const children = new Map<string | null, Map<string, PartOutline>>();
  const arriving = new Map<string, ItemFlowRecord[]>();
  const senders = new Map<string, PartOutline[]>();
  let longestName = 0;
  for (const part of outline.parts) {
    longestName = Math.max(longestName, part.name.length);
    byId.set(part.id, part);
    children.set(part.parent_id, (children.get(part.parent_id) ?? new Map()).set(part.name, part));
    for (const flow of part.flows ?? []) {
      append(senders, flow.target_part_id, part);
      append(arriving, flow.target_part_id, flow);
    }
  }
  let byPrefix: Map<string, PartOutline> | undefined;

  function atPath(path: string, parentId: string | null): PartOutline[] {
    const level = children.get(parentId);
    if (!level) return [];
    const whole = level.get(path);
    const found = whole ? [whole] : [];
    for (let dot = path.indexOf("."); dot >= 0 && dot <= longestName; dot = path.indexOf(".", dot + 1)) {
      const step = level.get(path.slice(0, dot));
      if (step) found.push(...atPath(path.slice(dot + 1), step.id));
    }
    return found;
  }

  function collect(part: PartOutline, depth: number, found: PartOutline[]): PartOutline[] {
    found.push(part);
    if (depth > 0) for (const child of children.get(part.id)?.values() ?? []) collect(child, depth - 1, found);
    return found;
  }

  function upFrom(part: PartOutline): PartOutline[] {
    const parent = part.parent_id === null ? undefined : byId.get(part.parent_id);
    return parent ? [part, ...upFrom(parent)] : [part];
  }

  function pathOf(part: PartOutline): string {
    const parent = part.parent_id === null ? undefined : byId.get(part.parent_id);
    return parent ? `${pathOf(parent)}.${part.name}` : part.name;
  }

  function sendersAbove(part: PartOutline): PartOutline[] {
    const prefixOf = (id: string): string => id.slice(0, ID_PREFIX_LENGTH);
    const prefixes = new Set(part.flows?.flatMap((flow) => flow.source_action_ids.map(prefixOf)));
    prefixes.delete(prefixOf(part.flows?.[0]?.stable_id ?? ""));
    return prefixes.size > 0 ? upFrom(part).filter(({ id }) => prefixes.has(idPrefix(id))) : [];
  }

  return {
    outline,
    get: (id) => byId.get(id),
    atPath: (path) => atPath(path, null),
    ownerOf(recordId) {
      byPrefix ??= new Map(outline.parts.map((part) => [idPrefix(part.id), part]));
      return byPrefix.get(recordId.slice(0, ID_PREFIX_LENGTH));
    },
    pathOf,
    childrenOf: (part) => children.get(part.id) ?? new Map(),
    upFrom,
    flowsTo: (part) => arriving.get(part.id) ?? [],
    sendersAbove,
    below: (part, depth) => collect(part, depth, []),
    sendersTo: (part) => senders.get(part.id) ?? [],
  };
}

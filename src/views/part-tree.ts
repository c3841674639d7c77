import { append } from "../model/collections.ts";
import { ID_PREFIX_LENGTH, idPrefix } from "../model/ids.ts";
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
  /** `part` and the parts up to `depth` levels below it, parents first. */
  below(part: PartOutline, depth: number): PartOutline[];
  /** The parts that send items to `part`. */
  sendersTo(part: PartOutline): PartOutline[];
}

export function buildPartTree(outline: Outline): PartTree {
  const byId = new Map<string, PartOutline>();
  const children = new Map<string | null, Map<string, PartOutline>>();
  const senders = new Map<string, PartOutline[]>();
  for (const part of outline.parts) {
    byId.set(part.id, part);
    children.set(part.parent_id, (children.get(part.parent_id) ?? new Map()).set(part.name, part));
    for (const flow of part.flows ?? []) append(senders, flow.target_part_id, part);
  }
  let byPrefix: Map<string, PartOutline> | undefined;

  function atPath(path: string, parentId: string | null): PartOutline[] {
    const level = children.get(parentId);
    if (!level) return [];
    const whole = level.get(path);
    const found = whole ? [whole] : [];
    for (let dot = path.indexOf("."); dot >= 0; dot = path.indexOf(".", dot + 1)) {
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

  function pathOf(part: PartOutline): string {
    const parent = part.parent_id === null ? undefined : byId.get(part.parent_id);
    return parent ? `${pathOf(parent)}.${part.name}` : part.name;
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
    below: (part, depth) => collect(part, depth, []),
    sendersTo: (part) => senders.get(part.id) ?? [],
  };
}

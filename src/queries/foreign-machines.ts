import { compareText, groupBy } from "../model/collections.ts";
import { idPrefix, idSuffix } from "../model/ids.ts";
import type { StateRecord, TransitionRecord } from "../records/behavior-records.ts";
import type { RunQuery } from "../store/database.ts";
import type { ProjectId } from "../store/project-id.ts";
import { type ForeignChild, type ForeignNode, foreignChildren } from "../store/read-foreign-states.ts";
import type { MachineRecords } from "../views/state-view.ts";
import { parentsFirst } from "../views/view-order.ts";

function textOf(value: unknown): string | null {
  if (Array.isArray(value)) return value.join(", ");
  return value === undefined || value === null ? null : String(value);
}

function isTrue(value: unknown): boolean {
  return String(value).toLowerCase() === "true";
}

export function identify({ element, properties }: ForeignNode): { id: string; name: string } {
  const id = textOf(properties.stable_id) ?? textOf(properties.id) ?? element;
  return { id, name: textOf(properties.name) ?? id };
}

/** Other writers' nodes with this label, up to `depth` levels below `top`. A node with two parents comes twice. */
export async function descend(
  run: RunQuery,
  project: ProjectId,
  top: ForeignNode,
  label: "Part" | "State",
  depth = Number.POSITIVE_INFINITY,
): Promise<ForeignChild[]> {
  const levels: ForeignChild[][] = [];
  const seen = new Set([top.element]);
  for (let parents = [top.element]; parents.length > 0 && levels.length < depth; ) {
    const children = await foreignChildren(run, project, parents, label);
    levels.push(children.sort((a, b) => compareText(identify(a).id, identify(b).id)));
    parents = children.map((child) => child.element).filter((element) => !seen.has(element) && seen.add(element));
  }
  return levels.flat();
}

/** The machine that another writer, such as the SysML ingest, hung under `owner`. Every property is optional. */
export async function readForeignMachine(
  run: RunQuery,
  project: ProjectId,
  owner: ForeignNode,
): Promise<MachineRecords> {
  // The last mention of a state wins, which is the one under its innermost parent.
  const nodes = new Map((await descend(run, project, owner, "State")).map((node) => [node.element, node]));
  const idOf = (element: string): string | undefined => {
    const node = nodes.get(element);
    return node && identify(node).id;
  };
  const ids = new Set([...nodes.keys()].map(idOf));
  const byName = groupBy(nodes.values(), (node) => identify(node).name);
  const parentOf = ({ properties, parent }: ForeignChild): string | null => {
    const written = textOf(properties.parent_state) ?? "";
    const [named, ...namesakes] = byName.get(written) ?? [];
    return (ids.has(written) ? written : idOf(named && namesakes.length === 0 ? named.element : parent)) ?? null;
  };

  const { id: ownerId, name: ownerName } = identify(owner);
  const states = new Map<string, StateRecord & { state_type?: string }>();
  for (const node of nodes.values()) {
    const { id, name } = identify(node);
    const { properties } = node;
    states.set(id, {
      stable_id: id,
      name,
      state_type: textOf(properties.state_type) ?? name,
      kind: "state",
      owner_stable_id: ownerId,
      parent_part: ownerName,
      parent_state: parentOf(node),
      is_initial: isTrue(properties.is_initial),
      is_parallel: isTrue(properties.is_parallel),
      entry_action: textOf(properties.entry_action),
      exit_action: textOf(properties.exit_action),
      do_action: textOf(properties.do_action),
      doc: textOf(properties.doc),
    });
  }
  // States whose parents form a cycle would never be reached from the top.
  const placed = new Set(parentsFirst([...states.values()], (state) => state.parent_state));
  for (const state of states.values()) if (!placed.has(state)) state.parent_state = null;

  return { states: [...states.values()], transitions: transitionsOf([...nodes.values()], ownerId, idOf) };
}

function transitionsOf(
  nodes: readonly ForeignChild[],
  ownerId: string,
  idOf: (element: string) => string | undefined,
): TransitionRecord[] {
  const transitions = new Map<string, TransitionRecord>();
  for (const node of nodes) {
    for (const { target, properties } of node.transitions) {
      const from = identify(node).id;
      const to = idOf(target);
      if (to === undefined) continue;
      const trigger = textOf(properties.trigger) ?? "";
      const guard = textOf(properties.guard) ?? "";
      const effect = textOf(properties.effect) ?? "";
      let id = textOf(properties.stable_id) ?? textOf(properties.id);
      for (let twin = 0; id === null || transitions.has(id); twin++) {
        id = idPrefix(ownerId) + idSuffix("foreign", from, to, trigger, guard, effect, twin);
      }
      transitions.set(id, {
        stable_id: id,
        from_stable_id: from,
        to_stable_id: to,
        trigger,
        guard,
        effect,
        priority: null,
        origin: null,
      });
    }
  }
  return [...transitions.values()];
}

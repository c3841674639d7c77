import type { PartOutline } from "../records/outline.ts";
import type { OpenedModel } from "../system/opened-model.ts";

/** Returns a function that gives the name of the state, action or control node with an id. */
export function elementNames(model: OpenedModel): (id: string) => string {
  const byPart = new Map<PartOutline, Map<string, string>>();
  return (id) => {
    const part = model.tree.ownerOf(id);
    if (part && !byPart.has(part)) {
      const { states, actions, control_nodes } = model.recordsOf(part);
      byPart.set(part, new Map([...states, ...actions, ...control_nodes].map((node) => [node.stable_id, node.name])));
    }
    return (part && byPart.get(part)?.get(id)) ?? id;
  };
}

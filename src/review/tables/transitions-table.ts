import { sendsIn } from "../../model/code/tree.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import type { Machine } from "../../model/machine.ts";
import { spellTrigger } from "../../model/resolve-timers.ts";
import type { PartOutline } from "../../records/outline.ts";
import { behaviorOf } from "../../system/behavior.ts";
import type { OpenedModel } from "../../system/opened-model.ts";
import { transitionWords } from "../transition-words.ts";
import { SEPARATOR, type Table } from "./table.ts";

/** In the order of declaration. */
export function transitionsTable(model: OpenedModel, parts: readonly PartOutline[]): Table {
  const rows = parts.flatMap((part) => {
    const { machine } = behaviorOf({ type: model.typeOf(part) });
    const path = model.tree.pathOf(part);
    return machine.transitions
      .filter(({ isRepeat }) => !isRepeat)
      .map((transition) => {
        const { from, guard, effect, to } = transitionWords(machine, transition);
        const sends = transition.effects.flatMap((action) => itemsSentBy(machine, action));
        return [path, from, spellTrigger(machine, transition), guard, effect, to, sends.join(SEPARATOR)];
      });
  });
  return { columns: ["Part", "From", "Event", "Guard", "Effect", "To", "Sends"], rows };
}

/** Those of its statements, and then its `emits`. One inside an `if` is not always sent. */
function itemsSentBy({ statements }: Machine, node: FlowNode): string[] {
  const written = (statements.get(node)?.tree ?? []).flatMap((statement) =>
    sendsIn([statement]).map((send) => ({ item_kind: send.kind, maybe: send !== statement })),
  );
  const sent = [...written, ...(node.action?.emits ?? [])];
  return sent.map(({ item_kind, maybe }) => (maybe ? `${item_kind} (maybe)` : item_kind));
}

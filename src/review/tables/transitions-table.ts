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
        const { from, event, guard, effect, to } = transitionWords(machine, transition);
        const sent = transition.effects.flatMap(({ action }) => action?.emits ?? []);
        const sends = sent.map(({ item_kind, maybe }) => (maybe ? `${item_kind} (maybe)` : item_kind));
        return [path, from, event, guard, effect, to, sends.join(SEPARATOR)];
      });
  });
  return { columns: ["Part", "From", "Event", "Guard", "Effect", "To", "Sends"], rows };
}

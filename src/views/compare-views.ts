import { isDeepStrictEqual } from "node:util";
import type { ChangeType } from "../records/change.ts";
import type { View } from "../records/views.ts";

const LISTS = ["states", "transitions", "actions", "control_nodes", "successions", "item_flows"] as const;

type Element = { id: string; change?: ChangeType };

/** The elements of both views, each that differs with its `change`. Either may lack the part, but not both. */
export function compareViews<V extends View>(before: V | undefined, after: V | undefined): V {
  const result = { ...(after ?? before) } as V & Record<string, unknown>;
  for (const key of LISTS.filter((list) => list in result)) {
    const elementsOf = (view?: V): Element[] => (view as Record<string, Element[]> | undefined)?.[key] ?? [];
    const gone = new Map(elementsOf(before).map((element) => [element.id, element]));
    const present = elementsOf(after).map((element): Element => {
      const old = gone.get(element.id);
      gone.delete(element.id);
      return old && isDeepStrictEqual(old, element) ? element : { ...element, change: old ? "updated" : "created" };
    });
    // A deleted element's parent is either still present or deleted and ahead of it, so parents stay first.
    const deleted = [...gone.values()].map((element): Element => ({ ...element, change: "deleted" }));
    (result as Record<string, unknown>)[key] = [...present, ...deleted];
  }
  return result;
}

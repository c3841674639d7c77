import { dequal } from "dequal";
import type { ChangeType } from "../records/change.ts";
import type { View } from "../records/views.ts";

type Element = { id: string; change?: ChangeType; before?: Element };

/** The elements of both views, each that differs with its `change`. Either may lack the part, but not both. */
export function compareViews<V extends View>(before: V | undefined, after: V | undefined): V {
  const result = { ...before, ...after } as V & Record<string, unknown>;
  for (const key of Object.keys(result).filter((field) => Array.isArray(result[field]))) {
    const elementsOf = (view?: V): Element[] => (view as Record<string, Element[]> | undefined)?.[key] ?? [];
    const gone = new Map(elementsOf(before).map((element) => [element.id, element]));
    const present = elementsOf(after).map((element): Element => {
      const old = gone.get(element.id);
      gone.delete(element.id);
      if (!old) return { ...element, change: "created" };
      return dequal(old, element) ? element : { ...element, change: "updated", before: old };
    });
    // A deleted element's parent is either still present or deleted and ahead of it, so parents stay first.
    const deleted = [...gone.values()].map((element): Element => ({ ...element, change: "deleted" }));
    (result as Record<string, unknown>)[key] = [...present, ...deleted];
  }
  return result;
}

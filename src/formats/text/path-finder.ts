import type { Locate } from "../../model/diagnostic.ts";
import { foldKey } from "../../model/fields.ts";
import { positionsIn } from "./document.ts";

/** Told of a document's values in the order of its text. Each `enter` has its `leave`. */
export interface ValueVisitor {
  /** `step` is the value's key or list position, and undefined for the document itself. */
  enter(step: string | number | undefined, offset: number): void;
  leave(): void;
}

interface Wanted {
  steps: Map<string | number, Wanted>;
  /** The same steps, by their folded keys. */
  folded: Map<string, Wanted>;
  offset?: number;
}

/**
 * Locates paths in one pass over the text, and only when there is something to report.
 * A path that the text lacks, such as a missing key, gets the place of the nearest value around it.
 */
export function pathFinder(text: string, visitValues: (visitor: ValueVisitor) => void): Locate {
  return (paths) => {
    const root: Wanted = { steps: new Map(), folded: new Map() };
    const trails = paths.map((path) => {
      const trail = [root];
      let node = root;
      for (const step of path) {
        const next = node.steps.get(step) ?? { steps: new Map(), folded: new Map() };
        node.steps.set(step, next);
        if (typeof step === "string") node.folded.set(foldKey(step), next);
        trail.push(next);
        node = next;
      }
      return trail;
    });

    const open: (Wanted | undefined)[] = [];
    visitValues({
      enter(step, offset) {
        const parent = open.at(-1);
        let node = step === undefined ? root : parent?.steps.get(step);
        if (!node && typeof step === "string") {
          const alike = parent?.folded.get(foldKey(step));
          if (alike?.offset === undefined) node = alike;
        }
        if (node) node.offset = offset;
        open.push(node);
      },
      leave: () => void open.pop(),
    });

    const positionOf = positionsIn(text);
    return trails.map((trail) => {
      const offset = trail.findLast((node) => node.offset !== undefined)?.offset;
      return offset === undefined ? undefined : positionOf(offset);
    });
  };
}

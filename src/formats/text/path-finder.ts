import type { Locate } from "../../model/diagnostic.ts";
import { foldKey } from "../../model/fields.ts";
import { positionsIn } from "./document.ts";
import { offsetInFile, type ScalarSource } from "./scalar-source.ts";

/** Told of a document's values in the order of its text. Each `enter` has its `leave`. */
export interface ValueVisitor {
  /**
   * `step` is the value's key or list position, and undefined for the document itself. What a YAML alias brings has no
   * `offset`, since it stands elsewhere. A text has a `source`.
   */
  enter(step: string | number | undefined, offset: number | undefined, source?: () => ScalarSource): void;
  leave(): void;
}

interface Wanted {
  steps: Map<string | number, Wanted>;
  /** The same steps, by their folded keys. */
  folded: Map<string, Wanted>;
  offset?: number;
  source?: () => ScalarSource;
}

/**
 * Locates paths in one pass over the text, and only when there is something to report.
 * A path that the text lacks, such as a missing key, gets the place of the nearest value around it.
 */
export function pathFinder(text: string, visitValues: (visitor: ValueVisitor) => void): Locate {
  return (paths, within = []) => {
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
      enter(step, offset, source) {
        const parent = open.at(-1);
        let node = step === undefined ? root : parent?.steps.get(step);
        if (!node && typeof step === "string") {
          const alike = parent?.folded.get(foldKey(step));
          if (alike?.offset === undefined) node = alike;
        }
        // A mapping's own key wins over one that is merged in, and an earlier merge over a later.
        if (node && offset !== undefined) Object.assign(node, { offset, source });
        else if (node) node.source ??= source;
        open.push(node);
      },
      leave: () => void open.pop(),
    });

    const positionOf = positionsIn(text);
    return trails.map((trail, index) => {
      const code = within[index];
      const source = code && trail.at(-1)?.source?.();
      if (code && source?.value === code.text) return positionOf(offsetInFile(text, source, code.offset));
      const offset = trail.findLast((node) => node.offset !== undefined)?.offset;
      return offset === undefined ? undefined : positionOf(offset);
    });
  };
}

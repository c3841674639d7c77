import {
  constructFromEvents,
  EVENT_ID,
  type Event,
  FAILSAFE_SCHEMA,
  mergeTag,
  nullCoreTag,
  parseEvents,
  type Schema,
  YAMLException,
} from "js-yaml";
import { type Diagnostic, error } from "../../model/diagnostic.ts";
import { type Limits, limitError } from "../../model/limits.ts";
import { type Document, positionsIn } from "./document.ts";
import { deepestDocument, mostCollections } from "./document-limits.ts";
import { withPlainSpaces } from "./odd-spaces.ts";
import { pathFinder } from "./path-finder.ts";
import { visitYaml } from "./visit-yaml.ts";
import { hasLiteralData, LITERAL_TAGS, settleLiterals } from "./yaml-literals.ts";

// Scalars stay text, so that `on`, `no`, `007` and `1.10` are names as written. A format's schema says which
// values are flags and numbers.
const SCHEMA = FAILSAFE_SCHEMA.withTags(nullCoreTag, mergeTag);
const UNLIMITED = -1;

export function parseYaml(written: string, limits: Limits, diagnostics: Diagnostic[]): Document | undefined {
  const text = withPlainSpaces(written, limits, diagnostics);
  try {
    const events = parseEvents(text, { maxDepth: deepestDocument(limits) });
    const excess = checkExpansion(text, events, limits);
    if (excess) {
      diagnostics.push(excess);
      return undefined;
    }
    const construct = (schema: Schema): unknown[] =>
      constructFromEvents(events, { source: text, schema, maxTotalMergeKeys: UNLIMITED }).filter(
        (document) => document !== null && document !== "",
      );
    // Only this reading notices a key that stands twice, so it is made for a document with data too.
    const filled = construct(SCHEMA);
    if (filled.length > 1) {
      diagnostics.push(
        error("syntax", [], `The text holds ${filled.length} YAML documents. Upload one model at a time.`, {
          line: 1,
          column: 1,
        }),
      );
      return undefined;
    }
    const [value] = filled;
    return {
      value,
      withData: (isData) =>
        hasLiteralData(value, isData) ? settleLiterals(construct(SCHEMA.withTags(...LITERAL_TAGS))[0], isData) : value,
      locate: pathFinder(text, (visitor) => visitYaml(text, events, visitor)),
    };
  } catch (thrown) {
    if (!(thrown instanceof YAMLException)) throw thrown;
    // The exception's own message quotes the lines around the error, and those may hold secrets.
    const position = thrown.mark && { line: thrown.mark.line + 1, column: thrown.mark.column + 1 };
    diagnostics.push(
      thrown.reason.includes("maxDepth")
        ? limitError(limits, "nesting", [], "The document is nested too many levels deep", position)
        : error("syntax", [], `This is not valid YAML: ${thrown.reason.slice(0, 200)}.`, position),
    );
    return undefined;
  }
}

interface Extent {
  characters: number;
  depth: number;
}

/** Measures the document as it is with every alias written out, without writing any out. */
function checkExpansion(text: string, events: readonly Event[], limits: Limits): Diagnostic | undefined {
  const anchors = new Map<string, Extent>();
  const open: { extent: Extent; anchor: string }[] = [];
  let added = 0;
  let collections = 0;
  const close = (extent: Extent, anchor: string): void => {
    if (anchor) anchors.set(anchor, extent);
    const parent = open.at(-1)?.extent;
    if (!parent) return;
    parent.characters += extent.characters;
    parent.depth = Math.max(parent.depth, extent.depth + 1);
  };

  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) continue;
    if (event.type === EVENT_ID.POP) {
      const closed = open.pop();
      if (closed) close(closed.extent, closed.anchor);
      continue;
    }
    const anchor = event.anchorStart < 0 ? "" : text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.SCALAR) close({ characters: 2 + event.valueEnd - event.valueStart, depth: 0 }, anchor);
    else if (event.type === EVENT_ID.ALIAS) {
      const extent = anchors.get(anchor) ?? { characters: 0, depth: 0 };
      added += extent.characters;
      const tooDeep = open.length + extent.depth > deepestDocument(limits);
      if (added > limits.aliasExpansion || tooDeep) {
        const position = positionsIn(text)(event.anchorStart);
        return added > limits.aliasExpansion
          ? limitError(limits, "aliasExpansion", [], "YAML aliases expand to too many characters", position)
          : limitError(limits, "nesting", [], "YAML aliases nest the document too many levels deep", position);
      }
      close(extent, "");
    } else {
      if (++collections > mostCollections(limits)) {
        return limitError(limits, "records", [], "The document holds far more values than a model has records");
      }
      // Until the collection closes, an alias of it would contain itself.
      if (anchor) anchors.set(anchor, { characters: Number.POSITIVE_INFINITY, depth: 0 });
      open.push({ extent: { characters: 2, depth: 0 }, anchor });
    }
  }
  return undefined;
}

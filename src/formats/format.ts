import type { Limits } from "../model/limits.ts";
import type { Document, Reading } from "./text/document.ts";

export interface ReadContext {
  limits: Limits;
  /** What to call a model that has no name of its own. */
  fallbackName?: string;
}

/** A format with a syntax of its own. */
export interface TextFormat {
  recognizes(text: string): boolean;
  read(text: string, context: ReadContext): Reading;
}

/** A format that is written in JSON or YAML. */
export interface DocumentFormat {
  /** `keys` holds the document's top-level values by folded key. */
  recognizes(keys: ReadonlyMap<string, unknown>): boolean;
  read(document: Document, keys: ReadonlyMap<string, unknown>, context: ReadContext): Reading;
}

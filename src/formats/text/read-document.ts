import { type Diagnostic, error } from "../../model/diagnostic.ts";
import type { Limits } from "../../model/limits.ts";
import { decodeText } from "./decode-text.ts";
import type { Document } from "./document.ts";
import type { IsKnown } from "./known-members.ts";
import { parseJson } from "./parse-json.ts";
import { parseYaml } from "./parse-yaml.ts";
import { looksLikeJson } from "./title-lines.ts";
import type { IsData } from "./yaml-literals.ts";

export function parseDocument(
  text: string,
  limits: Limits,
  diagnostics: Diagnostic[],
  isKnown?: IsKnown,
): Document | undefined {
  return looksLikeJson(text) ? parseJson(text, limits, diagnostics, isKnown) : parseYaml(text, limits, diagnostics);
}

/** A file of JSON or YAML that is not a model. */
export function readDocument(
  bytes: Uint8Array,
  limits: Limits,
  diagnostics: Diagnostic[],
  isData: IsData,
): Document | undefined {
  const text = decodeText(bytes, diagnostics);
  if (text?.trim() === "") diagnostics.push(error("empty", [], "The file is empty."));
  const document = text?.trim() ? parseDocument(text, limits, diagnostics) : undefined;
  return document && typed(document, isData);
}

/** The document with numbers and booleans where it has data, whether it is JSON or YAML. */
export function typed(document: Document, isData: IsData | undefined): Document {
  return isData && document.withData ? { ...document, value: document.withData(isData) } : document;
}

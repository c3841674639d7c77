import * as z from "zod";
import { FINDING_CODES, type Finding } from "../../checks/finding.ts";
import { valueReader } from "../../formats/read-value.ts";
import { decodeText } from "../../formats/text/decode-text.ts";
import { foldedKeys } from "../../formats/text/document.ts";
import { parseDocument } from "../../formats/text/read-document.ts";
import {
  addDiagnostics,
  type Checked,
  check,
  type Diagnostic,
  error,
  quote,
  type SourcePlace,
} from "../../model/diagnostic.ts";
import { fieldsFor } from "../../model/fields.ts";
import { DEFAULT_LIMITS } from "../../model/limits.ts";
import { suggestFrom } from "../../model/nearest-name.ts";

/** Accepts each finding that has this code, and this part and name where those are given. */
export interface Waiver extends SourcePlace {
  code: Finding["code"];
  /** A path, with or without the root's name. */
  part?: string;
  name?: string;
  reason: string;
}

const readEntries = valueReader((strictness) => {
  const { list, mapping, optionalText } = fieldsFor(strictness);
  const text = optionalText(z.string());
  return list(mapping({ code: text, part: text, name: text, reason: text }));
});

const isCode = (code: string): code is Finding["code"] => FINDING_CODES.some((known) => known === code);

/** A list as YAML or JSON, bare or under `waivers`. A file with nothing but comments has none. */
export function readWaivers(source: Uint8Array | string, file?: string): Checked<Waiver[]> {
  const diagnostics: Diagnostic[] = [];
  const text = typeof source === "string" ? source : decodeText(source, diagnostics);
  if (text?.replace(/^\s*#.*/gm, "").trim() === "") return check([], diagnostics);
  const document = text === undefined ? undefined : parseDocument(text, DEFAULT_LIMITS, diagnostics);
  if (!document) return check<Waiver[]>(undefined, diagnostics);

  const keys = foldedKeys(document.value);
  const base = keys.has("waivers") ? ["waivers"] : [];
  const own: Diagnostic[] = [];
  const entries = readEntries(keys.has("waivers") ? keys.get("waivers") : document.value, own);
  const places = document.locate(entries.map((_, index) => [...base, index]));
  const waivers = entries.flatMap(({ code: written = "", part, name, reason = "" }, index): Waiver | [] => {
    const code = written.trim().toLowerCase();
    if (reason.trim() === "") own.push(error("invalid-value", [index], "A waiver needs a `reason`."));
    if (isCode(code)) return { code, part, name, reason: reason.trim(), file, line: places[index]?.line };
    const hint = suggestFrom(() => FINDING_CODES)(code);
    const message = code ? `No finding has the code ${quote(code)}.${hint}` : "A waiver needs the `code` of a finding.";
    own.push(error("invalid-value", [index, "code"], message));
    return [];
  });
  // A misspelled `part` or `name` must not be passed over, since the waiver would then accept more than was meant.
  const strict = own.map((each) =>
    each.code === "unknown-key" ? error(each.code, each.at, each.message.replace(" and was ignored", "")) : each,
  );
  addDiagnostics(diagnostics, base, strict);
  return check(waivers, diagnostics, document.locate);
}

import { addDiagnostics, type Diagnostic, error, type Path } from "../../model/diagnostic.ts";
import { foldKey, isMapping } from "../../model/fields.ts";
import { limitError } from "../../model/limits.ts";
import type { DocumentFormat } from "../format.ts";
import { pathAsWritten } from "../tg-model/spellings.ts";
import { isBundleData } from "./data-places.ts";
import { readersFor } from "./read-type.ts";

/** The bundle itself, as the exporter writes it or a person does. */
export const bundleFormat: DocumentFormat = {
  recognizes: (keys) => keys.has("types") || keys.has("root") || String(keys.get("format")).includes("bundle"),
  isData: isBundleData,

  read({ value, locate, hashOf }, keys, { limits, knownType }) {
    const written = keys.get("types");
    const add = (sum: number, type: unknown): number =>
      sum + (knownType?.(hashOf?.(type) ?? "")?.declarations ?? countDeclarations(type));
    if (isMapping(written) && Object.values(written).reduce(add, 0) > limits.records) {
      return { diagnostics: [limitError(limits, "records", ["types"], "The model has too many records")], locate };
    }

    const diagnostics: Diagnostic[] = [];
    const { readFrame, readName } = readersFor(limits);
    const { root } = readFrame(value, diagnostics);
    if (!isMapping(written)) {
      const message = "A bundle needs `types`: a mapping from each type's name to its behavior.";
      return { diagnostics: [...diagnostics, error("invalid-value", ["types"], message)], locate };
    }
    for (const typeName of Object.keys(written)) {
      const own: Diagnostic[] = [];
      readName(typeName, own);
      addDiagnostics(diagnostics, ["types", typeName], own);
    }
    const asWritten = (path: Path): Path =>
      path[0] === "types" ? [...path.slice(0, 2), ...pathAsWritten(path.slice(2), written[path[1] as string])] : path;
    return {
      bundle: { types: new Map(Object.entries(written)), root },
      diagnostics,
      locate: (paths, within) => locate(paths.map(asWritten), within),
      hashOf,
    };
  },
};

const RECORD_LISTS = new Set(["states", "transitions", "actions", "decisions", "merges", "forkjoins", "successions"]);

/** A count that needs nothing built, to refuse an oversized model before its types are parsed. */
export function countDeclarations(type: unknown): number {
  let count = 0;
  for (const [key, list] of isMapping(type) ? Object.entries(type) : []) {
    if (Array.isArray(list) && (RECORD_LISTS.has(key) || RECORD_LISTS.has(foldKey(key)))) count += list.length;
  }
  return count;
}

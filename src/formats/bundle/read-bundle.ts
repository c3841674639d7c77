import { addDiagnostics, type Diagnostic, error, type Path } from "../../model/diagnostic.ts";
import { foldKey, isMapping } from "../../model/fields.ts";
import { limitError } from "../../model/limits.ts";
import type { DocumentFormat } from "../format.ts";
import { pathAsWritten } from "../tg-model/spellings.ts";
import { readersFor } from "./read-type.ts";

/** The bundle itself, as the exporter writes it or a person does. */
export const bundleFormat: DocumentFormat = {
  recognizes: (keys) => keys.has("types") || keys.has("root") || String(keys.get("format")).includes("bundle"),

  read({ value, locate, textOf }, keys, { limits }) {
    const written = keys.get("types");
    if (isMapping(written) && countDeclarations(Object.values(written)) > limits.records) {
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
      locate: (paths) => locate(paths.map(asWritten)),
      textOf,
    };
  },
};

const RECORD_LISTS = new Set(["states", "transitions", "actions", "decisions", "merges", "forkjoins", "successions"]);

/** A count that needs nothing built, to refuse an oversized model before its types are parsed. */
export function countDeclarations(types: readonly unknown[]): number {
  let count = 0;
  for (const type of types.filter(isMapping)) {
    for (const [key, list] of Object.entries(type)) {
      if (Array.isArray(list) && (RECORD_LISTS.has(key) || RECORD_LISTS.has(foldKey(key)))) count += list.length;
    }
  }
  return count;
}

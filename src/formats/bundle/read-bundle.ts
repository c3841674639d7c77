import { isMapping } from "../../model/bundle.ts";
import { addDiagnostics, type Diagnostic, error, type Path } from "../../model/diagnostic.ts";
import { limitError } from "../../model/limits.ts";
import { conform } from "../conform.ts";
import type { DocumentFormat } from "../format.ts";
import { schemasFor } from "../read-types.ts";
import { foldKey, type UnreadType } from "../text/document.ts";
import { isConnection } from "../tg-model/spellings.ts";

/** The bundle itself, as the exporter writes it or a person does. */
export const bundleFormat: DocumentFormat = {
  recognizes: (keys) => keys.has("types") || keys.has("root") || String(keys.get("format")).includes("bundle"),

  read({ value, locate, textOf }, keys, { limits }) {
    const written = keys.get("types");
    if (isMapping(written) && countDeclarations(Object.values(written)) > limits.records) {
      return { diagnostics: [limitError(limits, "records", ["types"], "The model has too many records")], locate };
    }

    const diagnostics: Diagnostic[] = [];
    const { frame, name } = schemasFor(limits);
    const { root } = conform(frame, value, diagnostics);
    const types = new Map<string, UnreadType>();
    if (!isMapping(written)) {
      diagnostics.push(
        error("invalid-value", ["types"], "A bundle needs `types`: a mapping from each type's name to its behavior."),
      );
      return { diagnostics, locate };
    }
    for (const [typeName, definition] of Object.entries(written)) {
      const own: Diagnostic[] = [];
      conform(name, typeName, own);
      addDiagnostics(diagnostics, ["types", typeName], own);
      types.set(typeName, { written: definition, text: () => textOf(definition) });
    }
    return {
      bundle: { types, root },
      diagnostics,
      locate: (paths) => locate(paths.map((path) => asWritten(path, written))),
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

/** A type's `edges` are read without those that are not connections, which moves the rest up. */
function asWritten(path: Path, types: Record<string, unknown>): Path {
  const [top, typeName, key, index, ...rest] = path;
  const type = top === "types" && key === "edges" ? types[typeName as string] : undefined;
  if (!isMapping(type) || !Array.isArray(type.edges) || typeof index !== "number") return path;
  const positions = type.edges.flatMap((edge, position) => (isConnection(edge) ? [position] : []));
  return [...path.slice(0, 3), positions[index] ?? index, ...rest];
}

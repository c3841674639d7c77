import { type Diagnostic, type Path, warning } from "../../model/diagnostic.ts";
import { foldKey } from "../../model/fields.ts";
import { limitError } from "../../model/limits.ts";
import { isTypeData } from "../bundle/data-places.ts";
import { countDeclarations } from "../bundle/read-bundle.ts";
import { readersFor } from "../bundle/read-type.ts";
import type { DocumentFormat } from "../format.ts";
import { foldedKeys } from "../text/document.ts";
import { missingName } from "../translation.ts";
import { isConnection, pathAsWritten } from "./spellings.ts";

const USE_THE_EXPORTER = "For whole diagrams, upload the model with `behavior-projector ingest model.py:Root`.";

function leavesThePart(edge: unknown): boolean {
  const valueAt = (mapping: unknown, key: string): unknown => foldedKeys(mapping).get(key);
  const paths = ["source", "target"].map((end) => valueAt(valueAt(edge, end), "path"));
  return isConnection(edge) && paths.some((path) => Array.isArray(path) && path.length > 1);
}

/** What tg-model's `behavior_authoring_projection()` returns for one type, read as a model of one part. */
export const hookFormat: DocumentFormat = {
  recognizes: (keys) => ["states", "transitions", "actions"].some((key) => Array.isArray(keys.get(key))),
  isData: isTypeData,

  read({ value, locate }, keys, { limits, fallbackName }) {
    if (countDeclarations(value) > limits.records) {
      return { diagnostics: [limitError(limits, "records", [], "The model has too many records")] };
    }
    const owner = keys.get("owner");
    const typeName = typeof owner === "string" && owner !== "" ? owner : fallbackName;
    if (typeName === undefined) {
      return { diagnostics: [missingName()] };
    }
    const diagnostics: Diagnostic[] = [];
    const name = readersFor(limits).readName(
      (typeName === owner && typeName.split(".").at(-1)) || typeName,
      diagnostics,
    );
    const warn = (at: Path, message: string): number =>
      diagnostics.push(warning("missing-detail", ["types", typeName, ...at], `${message} ${USE_THE_EXPORTER}`));

    const changes: Record<string, unknown> = {};
    if (typeName === owner) changes.semantics = "tg-model";
    const isBare = ["states", "actions", "decisions", "merges", "forkjoins", "sequences"]
      .flatMap((key) => keys.get(key) ?? [])
      .every((entry) => typeof entry === "string");
    if (isBare) warn([], "The hook's output names no initial state, guards, steps, branches or `then` links.");
    // With no edges known, a `start` and `done` around each control node would show a flow that nobody wrote.
    if (isBare && [keys.get("successions") || []].flat().length === 0) changes.as_written = true;
    const edges = keys.get("edges");
    if (Array.isArray(edges) && edges.some(leavesThePart)) {
      // Marked as no connection and not removed, so that the others can still be found by their places.
      changes.edges = edges.map((edge) => (leavesThePart(edge) ? { kind: "references" } : edge));
      warn(["edges"], "Connections to other parts were left out, since the hook's output has no parts.");
    }
    const changed = new Set(Object.keys(changes).map(foldKey));
    const kept = Object.entries(value as object).filter(([key]) => !changed.has(foldKey(key)));
    const type = { ...Object.fromEntries(kept), ...changes };

    return {
      bundle: {
        types: new Map([[typeName, type]]),
        root: { name, type: typeName, parts: [] },
      },
      diagnostics,
      locate: (paths, within) =>
        locate(
          paths.map((path) => (path[0] === "types" ? pathAsWritten(path.slice(2), type) : [])),
          within,
        ),
    };
  },
};

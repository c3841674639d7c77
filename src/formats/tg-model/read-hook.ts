import { addDiagnostics, type Diagnostic, warning } from "../../model/diagnostic.ts";
import { limitError } from "../../model/limits.ts";
import { countDeclarations } from "../bundle/read-bundle.ts";
import { conform } from "../conform.ts";
import type { DocumentFormat } from "../format.ts";
import { readType, schemasFor } from "../read-types.ts";
import { missingName } from "../translation.ts";

const USE_THE_EXPORTER = "For whole diagrams, upload the model with `behavior-projector ingest model.py:Root`.";

/** What tg-model's `behavior_authoring_projection()` returns for one type, read as a model of one part. */
export const hookFormat: DocumentFormat = {
  recognizes: (keys) => ["states", "transitions", "actions"].some((key) => Array.isArray(keys.get(key))),

  read({ value, locate }, keys, { limits, fallbackName }) {
    if (countDeclarations([value]) > limits.records) {
      return { diagnostics: [limitError(limits, "records", [], "The model has too many records")] };
    }
    const owner = keys.get("owner");
    const typeName = typeof owner === "string" && owner !== "" ? owner : fallbackName;
    if (typeName === undefined) {
      return { diagnostics: [missingName()] };
    }
    const diagnostics: Diagnostic[] = [];
    const name = conform(
      schemasFor(limits).name,
      (typeName === owner && typeName.split(".").at(-1)) || typeName,
      diagnostics,
    );

    const { type, diagnostics: own } = readType(value, limits);
    const edges = type.edges.filter(({ source, target }) => source.path.length === 1 && target.path.length === 1);
    if (edges.length < type.edges.length) {
      const message = `Connections to other parts were left out, since the hook's output has no parts. ${USE_THE_EXPORTER}`;
      own.push(warning("missing-detail", ["edges"], message));
    }
    const isBare = ["states", "actions", "decisions", "merges", "forkjoins", "sequences"]
      .flatMap((key) => keys.get(key) ?? [])
      .every((entry) => typeof entry === "string");
    // With no edges known, a `start` and `done` around each control node would show a flow that nobody wrote.
    const as_written = type.as_written || (isBare && type.successions.length === 0) || undefined;
    if (isBare) {
      const message = `The hook's output names no initial state, guards, steps, branches or \`then\` links. ${USE_THE_EXPORTER}`;
      own.unshift(warning("missing-detail", [], message));
    }
    addDiagnostics(diagnostics, ["types", typeName], own);

    return {
      bundle: {
        types: new Map([[typeName, { ...type, as_written, edges }]]),
        root: { name, type: typeName, parts: [] },
      },
      diagnostics,
      locate: (paths) => locate(paths.map((path) => (path[0] === "types" ? path.slice(2) : []))),
    };
  },
};

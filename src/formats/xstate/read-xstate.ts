import { type Diagnostic, isError } from "../../model/diagnostic.ts";
import { isMapping } from "../../model/fields.ts";
import type { DocumentFormat } from "../format.ts";
import { valueReader } from "../read-value.ts";
import { foldedKeys } from "../text/document.ts";
import { missingName, onePartBundle } from "../translation.ts";
import { MachineReader } from "./machine-reader.ts";
import { StateNodes } from "./state-nodes.ts";
import { xstateSchema } from "./xstate-schema.ts";

const readMachine = valueReader(xstateSchema);

/** An XState machine's configuration is a model of one part. */
export const xstateFormat: DocumentFormat = {
  recognizes(keys) {
    // An agent's `states` is a block with an `initial` of its own, and a bundle has a `root`.
    const inner = foldedKeys(keys.get("states"));
    const isOther = typeof inner.get("initial") === "string" || keys.has("systemprompt") || keys.has("root");
    const hasSign =
      ["initial", "id", "type", "on"].some((key) => keys.has(key)) ||
      [...inner.values()].some((state) => foldedKeys(state).has("on") && !inner.has("states"));
    return isMapping(keys.get("states")) && !isOther && hasSign;
  },

  read({ value, locate }, _keys, { limits, fallbackName }) {
    const diagnostics: Diagnostic[] = [];
    const machine = readMachine(value, diagnostics);
    if (diagnostics.some(isError)) return { diagnostics, locate };
    const name = machine.id ?? fallbackName;
    if (name === undefined) return { diagnostics: [...diagnostics, missingName()], locate };
    const { type, warnings } = new MachineReader(new StateNodes(machine, name), diagnostics);
    return {
      bundle: onePartBundle(name, type.written({ semantics: "xstate" }), limits, diagnostics),
      diagnostics: [...diagnostics, ...warnings.list()],
      locate: (paths) =>
        locate(paths.map((path) => (path[0] === "types" ? (type.placeOf(path.slice(2)) ?? []) : path))),
    };
  },
};

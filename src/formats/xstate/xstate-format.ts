import { isMapping } from "../../model/fields.ts";
import type { DocumentFormat } from "../format.ts";
import { foldedKeys } from "../text/document.ts";

export const xstateFormat: DocumentFormat = {
  recognizes(keys) {
    // An agent's `states` is a block with an `initial` of its own, and a bundle has a `root`.
    const inner = foldedKeys(keys.get("states"));
    const isOther = typeof inner.get("initial") === "string" || keys.has("systemprompt") || keys.has("root");
    const hasSign =
      ["initial", "id", "type", "on"].some((key) => keys.has(key)) ||
      [...inner.values()].some((state) => foldedKeys(state).has("on") && !inner.has("states"));
    const isRootAlone =
      !keys.has("states") &&
      (keys.has("module") || keys.has("id") || keys.has("context")) &&
      ["on", "invoke", "module"].some((key) => isMapping(keys.get(key)));
    return !isOther && (isRootAlone || (isMapping(keys.get("states")) && hasSign));
  },

  isData: (path) =>
    path[0] === "context" || path.some((step, at) => step === "assignment" && path[at - 1] !== "states"),

  read: (document, _keys, context) => context.parsers.readXState(document, context),
};

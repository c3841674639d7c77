import { type Diagnostic, error, quote } from "../../model/diagnostic.ts";
import { suggestFrom } from "../../model/nearest-name.ts";
import type { WarningsByKind } from "../statechart/declarations.ts";
import type { XmlElement } from "./parse-xml.ts";

/** The attributes of the elements that give a machine its structure. `profile` and `exmode` are from SCXML's drafts. */
const ATTRIBUTES = new Map([
  ["scxml", ["initial", "name", "version", "datamodel", "binding", "profile", "exmode"]],
  ["state", ["id", "initial"]],
  ["parallel", ["id"]],
  ["final", ["id"]],
  ["history", ["id", "type"]],
  ["transition", ["event", "cond", "target", "type"]],
]);

const TYPES = new Map([
  ["history", ["shallow", "deep"]],
  ["transition", ["external", "internal"]],
]);

/** Nearly every attribute is optional, so a misspelled one would give another machine without a word. */
export function checkAttributes(element: XmlElement, warnings: WarningsByKind, diagnostics: Diagnostic[]): void {
  const { name, attributes, children, position } = element;
  const known = ATTRIBUTES.get(name);
  for (const key of Object.keys(attributes)) {
    if (!known || known.includes(key) || key === "xmlns" || key.includes(":")) continue;
    const message = `The attribute ${quote(key)} is unknown in <${name}>, and was ignored.`;
    warnings.add(message + suggestFrom(() => known)(key), { position }, "unknown-key");
  }
  const types = TYPES.get(name);
  if (types && attributes.type !== undefined && !types.includes(attributes.type)) {
    const message = `The \`type\` of <${name}> is "${types.join('" or "')}", and not ${quote(attributes.type)}.`;
    diagnostics.push(error("invalid-value", [], message, position));
  }
  // What stands inside any other element is data, or another document.
  if (known || name === "initial") for (const child of children) checkAttributes(child, warnings, diagnostics);
}

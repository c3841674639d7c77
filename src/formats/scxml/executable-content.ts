import { type Diagnostic, error, type Position } from "../../model/diagnostic.ts";
import type { Declarations, WarningsByKind } from "../statechart/declarations.ts";
import { eventsOf } from "./extensions.ts";
import type { XmlElement } from "./parse-xml.ts";

export interface ContentScope {
  declarations: Declarations<Position>;
  warnings: WarningsByKind;
  diagnostics: Diagnostic[];
}

/** The names of the actions that these elements are. Only `raise` does anything. */
export function readContent(
  elements: readonly XmlElement[],
  { declarations, warnings, diagnostics }: ContentScope,
): string[] {
  return elements.flatMap((element) => {
    const { name, attributes, position } = element;
    const [event] = eventsOf(attributes);
    const isInternalSend =
      name === "send" && attributes.target === "#_internal" && !attributes.delay && !attributes.delayexpr;
    if (event !== undefined && (name === "raise" || isInternalSend)) return declarations.raising(position, event);
    if (name === "raise") {
      diagnostics.push(error("missing-key", [], "<raise> needs an `event`.", position));
      return [];
    }
    if (name === "log" && attributes.expr === undefined && attributes.label?.trim())
      return declarations.action(position, attributes.label);
    if (name !== "log") warnings.add(`<${name}> is drawn as an action, and is not simulated.`, { position });
    return declarations.action(position, textOf(element));
  });
}

/** `assign count = count + 1`, `send ping`, `if ready { raise go }` */
function textOf({ name, attributes, children, text }: XmlElement): string {
  const { event, location, expr, cond, ...others } = attributes;
  const words = [name, event, location, location && expr && "=", expr, cond];
  for (const [key, value] of Object.entries(others)) if (!key.startsWith("xmlns")) words.push(`${key}=${value}`);
  const inner = children.length > 0 && `{ ${children.map(textOf).join("; ")} }`;
  return [...words, text.trim(), inner].filter(Boolean).join(" ");
}

import type { ChangeType } from "../records/change.ts";
import { CHANGE_MARKS } from "./notation.ts";

/** Text that means nothing to Mermaid, nor to Markdown, HTML or our own reader of labels. */
export function escapeMermaid(text: string): string {
  // Mermaid trims a text, and takes `direction TB` anywhere on a line for a statement.
  const special = /[^\p{L}\p{N}\p{M} _.,?!=+'-]|^[ _]|[ _]$|(?<=\W)_|_(?=\W)|(?<=direction) |-(?=-)/giu;
  return text.replace(special, (character) => `#${character.codePointAt(0)};`);
}

/** Front matter that names the diagram. JSON is YAML. */
export function titled(name: string): string[] {
  return ["---", `title: ${JSON.stringify(name).replaceAll("`", "\\u0060")}`, "---"];
}

/** The statements that colour changed nodes. */
export function changeClasses(changed: readonly (readonly [name: string, change: ChangeType | undefined])[]): string[] {
  return Object.entries(CHANGE_MARKS).flatMap(([change, { colour, fill }]) => {
    const names = changed.filter(([, own]) => own === change).map(([name]) => name);
    return names.length > 0
      ? [`classDef ${change} stroke:${colour},fill:${fill},stroke-width:2px`, `class ${names.join(",")} ${change}`]
      : [];
  });
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `    ${line}`);
}

import { escapeMermaid } from "../formats/mermaid/mermaid-text.ts";
import type { ChangeType } from "../records/change.ts";
import { CHANGE_MARKS } from "./notation.ts";

export { escapeMermaid, indent, titled } from "../formats/mermaid/mermaid-text.ts";

export function inLines(lines: readonly string[]): string {
  return lines.map(escapeMermaid).join("<br/>");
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

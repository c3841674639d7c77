/** Text that means nothing to Mermaid, nor to Markdown, HTML or our own reader of labels. */
export function escapeMermaid(text: string): string {
  // Mermaid trims a text, and takes `direction TB` for a statement anywhere on a line, and even across its end.
  const special = /[^\p{L}\p{N}\p{M} _.,?!=+'-]|^[ _]|[ _]$|(?<=\W)_|_(?=\W)|(?<=direction) |(?<=directio)n$|-(?=-)/giu;
  return text.replace(special, asEntity);
}

export function asEntity(character: string): string {
  return `#${character.codePointAt(0)};`;
}

/** Front matter that names the diagram. JSON is YAML. */
export function titled(name: string): string[] {
  return ["---", `title: ${JSON.stringify(name).replaceAll("`", "\\u0060")}`, "---"];
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `    ${line}`);
}

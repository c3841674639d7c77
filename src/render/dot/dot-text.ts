/** Text for an HTML-like label. Graphviz would replace `\N` and its like even there. */
export function escapeDot(text: string): string {
  return text.replace(/[&<>"\]]/g, (character) => `&#${character.charCodeAt(0)};`).replaceAll("\\", "\\\\");
}

/**
 * Graphviz has no fonts here. It knows the widths of ASCII letters, and takes each byte of any other for a space.
 * This is a width in points that the widest line surely fits, or 0 where Graphviz's own figure will do.
 */
export function roomFor(lines: readonly string[], fontSize: number): number {
  const widths = lines
    .filter((line) => /[^ -~]/.test(line))
    .map((line) => [...line].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 1.05 : 0.66), 0));
  return Math.ceil(Math.max(0, ...widths) * fontSize);
}

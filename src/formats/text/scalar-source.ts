/** A text value, and the characters of the file that spell it, without their quotes. */
export interface ScalarSource {
  value: string;
  start: number;
  end: number;
  quote?: '"' | "'";
}

const UNITS = {
  '"': /\\(?:x\w{2}|u\w{4}|U\w{8}|.)|\S/gs,
  "'": /''|\S/g,
  none: /\S/g,
};

/** How many characters other than white space one character or escape of the file stands for. */
function weightOf(unit: string): number {
  if (/^\\[\s_LPfnrtv]$/.test(unit)) return 0;
  if (!/^\\[xuU]./.test(unit)) return 1;
  return String.fromCodePoint(Number.parseInt(unit.slice(2), 16)).trim().length;
}

/**
 * Where in the file the value's character at `offset` stands. Indenting and folding change only white space, so the
 * other characters are counted on both sides. An offset past the last of them gives the place just after it.
 */
export function offsetInFile(text: string, { value, start, end, quote }: ScalarSource, offset: number): number {
  let before = value.slice(0, offset).replace(/\s+/g, "").length;
  let after = start;
  for (const { 0: unit, index } of text.slice(start, end).matchAll(UNITS[quote ?? "none"])) {
    const weight = weightOf(unit);
    if (weight > before) return start + index;
    before -= weight;
    if (weight > 0) after = start + index + unit.length;
  }
  return after;
}

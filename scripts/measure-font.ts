// Writes the widths of the letters in the pictures' font: `npx tsx scripts/measure-font.ts`.

import { readdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { type Font, openSync } from "fontkit";

const folder = new URL("../node_modules/@fontsource/arimo/files/", import.meta.url);
const output = process.argv[2] ?? new URL("../src/render/text/letter-widths.ts", import.meta.url);

// Other letters are missing from Arial and Helvetica, which stand in for the font.
const COMMON = /[ -~\u00a1-\u00ac\u00ae-\u017f\u0384-\u03ce\u0400-\u045f\u2013-\u2026\u20ac\u2212]/;

const letters = new Map<number, Set<string>>();
for (const file of readdirSync(folder).filter((name) => name.endsWith("-400-normal.woff2"))) {
  const font = openSync(fileURLToPath(new URL(file, folder))) as Font;
  for (const code of font.characterSet.filter((each) => COMMON.test(String.fromCodePoint(each)))) {
    const glyph = font.glyphForCodePoint(code);
    const width = Math.round((glyph.advanceWidth / font.unitsPerEm) * 1000);
    if (glyph.id !== 0) letters.set(width, (letters.get(width) ?? new Set()).add(String.fromCodePoint(code)));
  }
}

writeFileSync(
  output,
  `// Written by scripts/measure-font.ts, from the font Arimo.

/** The letters of each width, in thousandths of the font's size. */
export const LETTERS_BY_WIDTH: Record<number, string> = ${JSON.stringify(Object.fromEntries([...letters].map(([width, set]) => [width, [...set].sort().join("")])))};
`,
);

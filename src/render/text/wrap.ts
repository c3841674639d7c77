const LINE_CHARACTERS = 34;
const MOST_LINES = 8;
const SEGMENTER = new Intl.Segmenter("en", { granularity: "grapheme" });

/** Control characters become their pictures, since XML cannot hold them. */
function visible(text: string): string {
  const picture = (character: string): string => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : "\ufffd";
  };
  return text.replace(/\t/g, " ").replace(/[\p{Cc}\ufffe\uffff]/gu, picture);
}

/** Breaks at spaces where it can. What would fill more than a few lines ends in an ellipsis. */
export function wrap(text: string, characters = LINE_CHARACTERS): string[] {
  return text.split("\n", MOST_LINES).flatMap((line) => wrapLine(line, characters));
}

function wrapLine(text: string, characters: number): string[] {
  const lines: string[] = [];
  const longest = characters * MOST_LINES;
  for (const word of visible(text.slice(0, longest).toWellFormed()).split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < characters) lines[lines.length - 1] = `${last} ${word}`;
    else if (word.length <= 2 * characters) lines.push(word);
    else {
      const letters = Array.from(SEGMENTER.segment(word), ({ segment }) => segment);
      while (letters.length > 0) lines.push(letters.splice(0, characters).join(""));
    }
  }
  return text.length > longest ? [...lines, "…"] : lines;
}

/** The pieces on one line if they fit, and else each on its own. */
export function stack(pieces: readonly string[]): string {
  return pieces.join(pieces.join(" ").length <= LINE_CHARACTERS ? " " : "\n");
}

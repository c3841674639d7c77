// Users' text must not steer what shows it. A terminal obeys control characters, and turns text around at U+202E and its
// like. GitHub's runner obeys a line that starts with `::`, and `##[` anywhere.

const STEERING = /[^\P{Cc}\t\n\r]|\r(?!\n)|[\u202a-\u202e\u2066-\u2069]|(?<=##)\[|:(?=:)(?<=^[\s\u0085]*:)/gmu;

/** As JSON, JavaScript and Python write a character in a string. */
function spelled(sign: string): string {
  return `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Text of any number of lines. `spell` writes a character in another way. */
export function printable(text: string, spell = spelled): string {
  return text.replace(STEERING, spell);
}

/** Text that has to stay one line, so that a name cannot pass for a line of ours. */
export function printableLine(text: string): string {
  return printable(text.replace(/[\t\n\r]/g, spelled));
}

/** These lines as one text. */
export function printableLines(lines: readonly string[]): string {
  return lines.map((line) => `${printableLine(line)}\n`).join("");
}

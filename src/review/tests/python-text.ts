// Spells Python. Users' names and texts go only through `literal` and `comment`, so they stay text.

export const INDENT = "    ";

/** It leaves room for the indentation around it. */
const MOST_COLUMNS = 108;
/** Signs that an editor would hide or take for a line's end. */
const HIDDEN = /[\p{C}\p{Zl}\p{Zp}]/gu;

/** Of a JSON value. Python reads JSON's strings and numbers as JSON does. */
export function literal(value: unknown): string {
  if (value === null || value === undefined) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (Array.isArray(value)) return list(value.map(literal));
  if (typeof value === "object") return dict(Object.entries(value).map(([key, each]) => [literal(key), literal(each)]));
  const spelled = (sign: string): string => `\\U${(sign.codePointAt(0) ?? 0).toString(16).padStart(8, "0")}`;
  return JSON.stringify(value).replace(HIDDEN, spelled);
}

export function comment(text: string): string {
  // Python takes `coding:` for an encoding only in the first two lines, which hold no text of the user's.
  return `# ${text.replace(HIDDEN, " ")}`;
}

function enclosed(open: string, items: readonly string[], close: string, isTall = false): string {
  const line = open + items.join(", ") + close;
  if (!(isTall && items.length > 1) && line.length <= MOST_COLUMNS && !line.includes("\n")) return line;
  return [open, ...items.map((item) => `${item},`.replace(/^/gm, INDENT)), close].join("\n");
}

/** Leaves out each argument that is no text. */
export function call(name: string, given: readonly (string | false | undefined)[]): string {
  return enclosed(
    `${name}(`,
    given.filter((each) => typeof each === "string"),
    ")",
  );
}

/** With `isTall`, each item has a line of its own. */
export function list(items: readonly string[], isTall = false): string {
  return enclosed("[", items, "]", isTall);
}

export function dict(entries: readonly (readonly [key: string, value: string])[], isTall = false): string {
  return enclosed(
    "{",
    entries.map(([key, value]) => `${key}: ${value}`),
    "}",
    isTall,
  );
}

export function tuple(texts: readonly string[]): string {
  return `(${texts.map(literal).join(", ")}${texts.length === 1 ? "," : ""})`;
}

import { isCondition } from "../../model/condition.ts";

const TOKEN = /\s*(?:In\(\s*(?:'([^']*)'|"([^"]*)"|([\w.-]+))\s*\)|(&&|\|\||[!()]|\b(?:and|or|not)\b))/y;
const WORDS = new Map([
  ["&&", "and"],
  ["||", "or"],
  ["!", "not"],
]);

/** A `cond` as a condition of ours, if it is made only of `In()` tests of these states. */
export function conditionOf(cond: string, ids: { has(id: string): boolean }): string | undefined {
  const text = cond.trim();
  const words: string[] = [];
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < text.length; ) {
    const match = TOKEN.exec(text);
    if (!match) return undefined;
    const [, single, double, bare, operator] = match;
    const id = single ?? double ?? bare;
    if (id !== undefined && !ids.has(id)) return undefined;
    words.push(id === undefined ? (WORDS.get(operator ?? "") ?? operator ?? "") : `"${id.replace(/["\\]/g, "\\$&")}"`);
  }
  return isCondition(words.join(" ")) ? words.join(" ") : undefined;
}

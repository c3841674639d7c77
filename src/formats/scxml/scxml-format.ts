import type { TextFormat } from "../format.ts";

export const scxmlFormat: TextFormat = {
  recognizes: (text) => firstTag(text) === "scxml",
  read: (text, context) => context.parsers.readScxml(text, context),
};

/** The name of the first tag, if the text starts as XML does. */
export function firstTag(text: string): string | undefined {
  const skipped = /\s+|<\?[^>]*>|<!--[\s\S]*?-->|<!DOCTYPE[^[>]*(\[[\s\S]*?\]\s*)?>/iy;
  let offset = 0;
  while (skipped.test(text)) offset = skipped.lastIndex;
  return /^<(?:[\w.-]+:)?([\w.-]+)/.exec(text.slice(offset, offset + 200))?.[1];
}

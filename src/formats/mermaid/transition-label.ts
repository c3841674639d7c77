import { TRANSITION_KINDS, TRANSITION_ORIGINS, type TransitionOrigin } from "../../model/bundle.ts";
import { plainText } from "./diagram.ts";

export interface TransitionLabel {
  event?: string;
  guard?: string;
  effect?: string;
  priority?: number;
  origin?: TransitionOrigin;
  internal?: true;
  targets?: [];
}

const TAG = `(?:${[...TRANSITION_KINDS, "together", ...TRANSITION_ORIGINS].join("|")}|priority -?\\d{1,15})`;
const TAGS = new RegExp(`\\{(${TAG}(?:, ${TAG})*)\\}$`);

/** Splits `trigger [guard] / effect {kind, origin, priority N}`, of which every piece is optional. */
export function splitLabel(label: string): TransitionLabel {
  const tags = TAGS.exec(label.trimEnd())?.[1]?.split(", ") ?? [];
  const priority = tags.find((tag) => tag.startsWith("priority "))?.slice("priority ".length);
  const text = label.trimEnd().replace(TAGS, "");
  const slash = effectSlash(text);
  const head = text.slice(0, slash).trimEnd();
  const bracket = guardBracket(head);
  return {
    event: plainText(head.slice(0, bracket)) || undefined,
    guard: plainText(head.slice(bracket + 1, -1)) || undefined,
    effect: plainText(text.slice(slash + 1)) || undefined,
    priority: priority === undefined ? undefined : Number(priority),
    origin: TRANSITION_ORIGINS.find((origin) => tags.includes(origin)),
    internal: tags.includes("internal") || undefined,
    targets: tags.includes("targetless") ? [] : undefined,
  };
}

/** The first slash outside brackets, unless it stands inside an abbreviation, as in `I/O` and `24/7`. */
function effectSlash(text: string): number {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === "[" || character === "(") depth++;
    else if (character === "]" || character === ")") depth = Math.max(0, depth - 1);
    else if (
      character === "/" &&
      depth === 0 &&
      !/(^|\W)[A-Z\d]{1,3}\/[A-Z\d]{1,3}(\W|$)/.test(text.slice(Math.max(0, at - 4), at + 5))
    )
      return at;
  }
  return text.length;
}

/** The bracket that the last character closes, or the text's length if there is none. */
function guardBracket(head: string): number {
  for (let at = head.length - 1, depth = 0; at >= 0 && head.endsWith("]"); at--) {
    if (head[at] === "]") depth++;
    else if (head[at] === "[" && --depth === 0) return at;
  }
  return head.length;
}

import { ELSE_GUARD, TRANSITION_KINDS, TRANSITION_ORIGINS, type TypeDefinition } from "../../model/bundle.ts";
import { decodeLabel, decodeList, withoutMarkup } from "./plain-text.ts";

export interface TransitionLabel
  extends Omit<TypeDefinition["transitions"][number], "from" | "to" | "effect" | "effects"> {
  effect?: string;
  effects?: string[];
  /** The arrow leads to one more target of the transition above it. */
  continues?: true;
}

const TAG = new RegExp(
  `^(?:${[...TRANSITION_KINDS, "together", ...TRANSITION_ORIGINS].join("|")}|priority -?\\d{1,15})$`,
);
const EXACT_TAG =
  /^(?:intent|manual|always (?:true|false)|cooldown \d{1,15}|target \d+ of \d+|fault|timer|(?:when|after|every) .+)$/;

/**
 * Splits `trigger [guard] / effect {tag, tag}`, of which every piece is optional. In an exact diagram, commas
 * separate events and effects, and there are more tags.
 */
export function splitLabel(label: string, isExact = false): TransitionLabel {
  const { text, tags } = splitTags(withoutMarkup(label), isExact);
  const tagValue = (name: string): string | undefined =>
    tags.find((tag) => tag.startsWith(`${name} `))?.slice(name.length + 1);
  const tagNumber = (name: string): number | undefined => (tagValue(name) ? Number(tagValue(name)) : undefined);
  const itemsOf = (piece: string): string[] => (isExact ? decodeList(piece) : [decodeLabel(piece)].filter(Boolean));

  const slash = effectSlash(text);
  const head = text.slice(0, slash).trimEnd();
  const bracket = guardBracket(head);
  const guard = head.slice(bracket + 1, -1);
  const isElse = isExact && guard === ELSE_GUARD;
  const triggers = itemsOf(head.slice(0, bracket));
  // A timer without an event stands in the event's place.
  const isTimer = tags.includes("timer") && triggers[0]?.startsWith("after ");
  const window = isTimer ? triggers[0]?.slice("after ".length) : tagValue("after");
  const events = isTimer ? [] : triggers;
  const effects = itemsOf(text.slice(slash + 1));
  return {
    ...(events.length > 1 ? { events } : { event: events[0] }),
    ...(isElse ? { else: true } : { guard: decodeLabel(guard) || undefined }),
    ...(effects.length > 1 ? { effects } : { effect: effects[0] }),
    after: window === undefined ? undefined : readWindow(window),
    priority: tagNumber("priority"),
    origin: TRANSITION_ORIGINS.find((origin) => tags.includes(origin)),
    internal: tags.includes("internal") || undefined,
    targets: tags.includes("targetless") ? [] : undefined,
    continues: Number.parseInt(tagValue("target") ?? "", 10) > 1 || undefined,
    intent: tags.includes("intent") || undefined,
    prose: decodeLabel(tagValue("when") ?? "") || undefined,
    guard_value: tagValue("always") ? tagValue("always") === "true" : undefined,
    manual: tags.includes("manual") || undefined,
    cooldown: tagNumber("cooldown"),
  };
}

/** `5 s`, `2 s to 5 s` or `27 s or more` */
function readWindow(text: string): TransitionLabel["after"] {
  if (text.endsWith(" or more")) return [text.slice(0, -" or more".length), null];
  return text.includes(" to ") ? text.split(" to ") : text;
}

/** Braces that hold anything but tags are part of the text. */
function splitTags(label: string, isExact: boolean): { text: string; tags: string[] } {
  const brace = label.endsWith("}") ? label.lastIndexOf("{") : -1;
  const tags = label.slice(brace + 1, -1).split(", ");
  const areTags = brace >= 0 && tags.every((tag) => TAG.test(tag) || (isExact && EXACT_TAG.test(tag)));
  return areTags ? { text: label.slice(0, brace).trimEnd(), tags } : { text: label, tags: [] };
}

/**
 * The first slash outside brackets and quotes that has a space on both sides or follows a guard. Any other is part of
 * a word, a unit or a path, as in `I/O`, `km/h` and `POST /books`.
 */
function effectSlash(text: string): number {
  const lastQuote = text.lastIndexOf('"');
  let depth = 0;
  let isQuoted = false;
  let guardStart = -1;
  for (let at = 0; at < text.length - 1; at++) {
    const character = text[at];
    if (character === '"') isQuoted = !isQuoted && at < lastQuote;
    else if (isQuoted) continue;
    else if (character === "[" || character === "(") {
      if (depth++ === 0) guardStart = at;
    } else if (character === "]" || character === ")") depth = Math.max(0, depth - 1);
    else if (character === "/" && depth === 0) {
      const isSpaced = /\s/.test(text[at - 1] ?? " ") && /\s/.test(text[at + 1] ?? "");
      // In `/books/[id]/lend` the brackets are a step of the path.
      const followsGuard = /\] ?$/.test(text.slice(Math.max(0, at - 2), at)) && text[guardStart - 1] !== "/";
      if (isSpaced || followsGuard) return at;
    }
  }
  return text.length;
}

/** The bracket that the last character closes, or the text's length if there is no guard. */
function guardBracket(head: string): number {
  for (let at = head.length - 1, depth = 0; at >= 0 && head.endsWith("]"); at--) {
    if (head[at] === "]") depth++;
    else if (head[at] === "[" && --depth === 0) {
      const inside = head.slice(at + 1, -1).trim();
      const isIndex = /\S/.test(head[at - 1] ?? "") && /^(-?\d+|[ijkn])$/.test(inside);
      return inside === "" || isIndex || head[at - 1] === "/" ? head.length : at;
    }
  }
  return head.length;
}

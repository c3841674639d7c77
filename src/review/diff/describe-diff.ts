import { dequal } from "dequal";
import { type Finding, SEVERITIES } from "../../checks/finding.ts";
import { count } from "../../model/count.ts";
import type { Difference, ModelDiff, StateChange, VerdictChange } from "./model-diff.ts";
import { isCodeKey } from "./same-code.ts";

// A comparison in plain lines, which text, Markdown and the report each set in their own way.

export const SIGNS = { created: "+", updated: "~", deleted: "-" } as const;

const LONGEST_VALUE = 200;
const LONG_LIST = 4;
/** How much of what two long texts share is kept before their difference. */
const LEAD_IN = 40;

/** A variable's value may be an empty text, or true. Anywhere else those mean that a key is unset, or set. */
const holdsData = (key: string): boolean => key.startsWith("initial");

function describeValue(key: string, value: unknown): string {
  const isNone = value === null || (value === "" && !holdsData(key));
  const isCode = typeof value === "string" && isCodeKey(key) && !/[\p{C}\p{Zl}\p{Zp}]/u.test(value);
  const text = isNone ? "none" : isCode ? value : JSON.stringify(value);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE).toWellFormed()}…` : text;
}

function describeEdit(key: string, before: unknown, after: unknown): string {
  if (key === "code" && before && after) return `code edited: ${before} → ${after}`;
  if (key === "declarations") return `its declarations are ${after}`;
  if (Array.isArray(before) && Array.isArray(after) && Math.max(before.length, after.length) > LONG_LIST) {
    // What two long lists share at their start would push their difference out of the line.
    const first = [...before, undefined].findIndex((entry, index) => !dequal(entry, after[index]));
    if (first > 0) return describeEdit(`${key} from entry ${first + 1} on`, before.slice(first), after.slice(first));
  }
  if (
    typeof before === "string" &&
    typeof after === "string" &&
    Math.max(before.length, after.length) > LONGEST_VALUE
  ) {
    let first = 0;
    while (first < before.length && before[first] === after[first]) first++;
    const rest = (text: string): string => describeValue(key, `…${text.slice(first - LEAD_IN).toWellFormed()}`);
    if (first > LEAD_IN) return `${key}: ${rest(before)} → ${rest(after)}`;
  }
  return `${key}: ${describeValue(key, before)} → ${describeValue(key, after)}`;
}

/** `transition idle → running on start (guard: "a" → "b")` */
export function describeDifference({ kind, name, before, after }: Difference): string {
  const details = Object.entries(after ?? before ?? {}).map(([key, value]) => {
    if (before && after) return describeEdit(key, before[key], value);
    return value === true && !holdsData(key) ? key : `${key}: ${describeValue(key, value)}`;
  });
  return `${kind.replace("_", " ")} ${name}${details.length > 0 ? ` (${details.join(", ")})` : ""}`;
}

function describeFinding({ part, severity, message, code }: Finding): string {
  return `${part}: ${severity}: ${message} (${code})`;
}

function describeVerdict({ kind, part, name, before, after }: VerdictChange): string {
  return `${part}: ${kind} ${name}: ${before ?? "(new)"} → ${after ?? "(removed)"}`;
}

export interface Section {
  title: string;
  lines: string[];
}

/** What the change does, the most pressing first. Empty sections are left out. */
export function describeEffects({ findings, verdicts, states, caveats }: ModelDiff): Section[] {
  const listed = (list: readonly Finding[]): string[] =>
    list.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)).map(describeFinding);
  const named = ({ part, name }: StateChange): string => `${part}: ${name}`;
  const sections = [
    { title: "Verdicts that changed", lines: verdicts.map(describeVerdict) },
    { title: "New findings", lines: listed(findings.new) },
    { title: "Mended findings", lines: listed(findings.mended) },
    { title: "No longer reported, but not shown to be mended", lines: listed(findings.no_longer_reported) },
    { title: "States that can no longer be reached", lines: states.now_unreachable.map(named) },
    { title: "States that can now be reached", lines: states.now_reachable.map(named) },
    { title: "What this may have missed", lines: caveats },
  ];
  return sections.filter(({ lines }) => lines.length > 0);
}

/** `3 changes in 2 parts; 1 new finding, 0 mended; 1 verdict changed` */
export function summarizeDiff({ changes, findings, verdicts, caveats }: ModelDiff): string {
  if (changes.length + findings.new.length + findings.mended.length + verdicts.length === 0)
    return caveats.length > 0 ? "no changes found, but some may have been missed" : "no changes";
  const parts = new Set(changes.map(({ part_id }) => part_id)).size;
  return [
    `${count(changes.length, "change")} in ${count(parts, "part")}`,
    `${count(findings.new.length, "new finding")}, ${findings.mended.length.toLocaleString("en")} mended`,
    `${count(verdicts.length, "verdict")} changed`,
  ].join("; ");
}

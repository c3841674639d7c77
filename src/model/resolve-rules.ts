import { RULE_KINDS, type TypeDefinition } from "./bundle.ts";
import type { CodeReader } from "./code/written.ts";
import { type Diagnostic, error, type Path, quote } from "./diagnostic.ts";
import type { Rule } from "./machine.ts";
import type { DelayReader } from "./resolve-timers.ts";
import { readTime, showDelay } from "./time.ts";

type Definition = NonNullable<TypeDefinition["rules"]>[number];

/** Each further key of a rule, and the one that it goes with. */
const GOES_WITH = {
  after: "never",
  until: "after",
  whenever: "eventually",
  within: "eventually",
  given: "eventually",
  eventually: "whenever",
} as const;

export function resolveRules(
  { rules = [] }: TypeDefinition,
  code: CodeReader,
  delays: DelayReader,
  diagnostics: Diagnostic[],
): Rule[] {
  return rules.flatMap((rule, index): Rule | [] => {
    const at = ["rules", index];
    const fault = faultIn(rule, at);
    const kind = RULE_KINDS.find((each) => rule[each] !== undefined);
    if (fault) diagnostics.push(fault);
    if (fault || !kind) return [];
    const read = (key: "after" | "whenever" | "until"): Rule["trigger"] =>
      rule[key] === undefined ? undefined : code.condition(rule[key], [...at, key]);
    const { name, doc, verifies = [], given = [], tolerates } = rule;
    return {
      kind,
      name,
      condition: code.condition(rule[kind] ?? "", [...at, kind]),
      trigger: read("after") ?? read("whenever"),
      until: read("until"),
      within: rule.within === undefined ? undefined : delays.delay(rule.within, [...at, "within"]),
      given,
      tolerates,
      verifies,
      doc,
      at,
    };
  });
}

function faultIn(rule: Definition, at: Path): Diagnostic | undefined {
  const subject = `The rule ${quote(rule.name)}`;
  const lone = Object.entries(GOES_WITH).find(
    ([key, needed]) => rule[key as keyof Definition] !== undefined && rule[needed] === undefined,
  );
  if (lone)
    return error(
      "conflicting-keys",
      [...at, lone[0]],
      `${subject} has \`${lone[0]}\`, which goes with \`${lone[1]}\`.`,
    );
  if (rule.after !== undefined && typeof readTime(rule.after) === "number")
    return error(
      "conflicting-keys",
      [...at, "after"],
      `${subject} has a time in \`after\`, which takes a condition. For a deadline, write \`whenever\`, \`within\` and \`eventually\`.`,
    );
  if (RULE_KINDS.filter((kind) => rule[kind] !== undefined).length === 1) return undefined;
  const message = `${subject} needs one of \`never\`, \`reachable\`, \`always_reachable\` and \`eventually\`, with a condition.`;
  return error("conflicting-keys", at, message);
}

/** The keys that the rule has, in the order in which they are read, each with what stands under it. */
export function termsOf({ kind, condition, trigger, until, within, given, tolerates }: Rule): [string, string][] {
  const terms: [string, string | undefined][] = [
    [kind === "never" ? "after" : "whenever", trigger?.text],
    ["within", within && showDelay(within)],
    [kind, condition.text],
    ["until", until?.text],
    ["given", given.join(" and ")],
    ["tolerates", tolerates?.toString()],
  ];
  return terms.flatMap(([key, text]) => (text ? [[key, text]] : []));
}

/** The whole rule on one line, in the words of its keys. */
export function spellRule(rule: Rule): string {
  return termsOf(rule)
    .map((term) => term.join(" "))
    .join(", ");
}

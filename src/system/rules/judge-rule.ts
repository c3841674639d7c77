import { groupBy, required } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import type { Rule } from "../../model/machine.ts";
import { afterSteps, type RunStep } from "../running/run.ts";
import { decide } from "../search/decide.ts";
import type { Explorer } from "../search/explorer.ts";
import { findCondition } from "../search/find-goal.ts";
import { inWords, type SystemPart } from "../system-part.ts";
import { describeLongestDelay, findMissedDeadline } from "./deadline.ts";
import { findEndlessWait } from "./endless-wait.ts";
import { brokenIn, deadlineOf, saysForbidden } from "./obligation.ts";
import { type Breach, RuleQuestion } from "./rule-question.ts";

/** How a rule of one part has come out. */
export interface RuleVerdict {
  part: SystemPart;
  rule: Rule;
  verdict: "passed" | "failed" | "unknown";
  message: string;
  /** The run that breaks it, or that might. Its paths start at the system's top. */
  steps?: RunStep[];
  /** The index of the step from which that run repeats for ever. */
  loopFrom?: number;
  /** In that run, when its trigger has held, and when its deadline was. Both are in microseconds. */
  window?: { from: number; to?: number };
  /** It has passed only because its trigger never holds. */
  isVacuous?: boolean;
}

/** For each kind of rule, the search for what breaks it. */
const BREACHES: Record<Rule["kind"], (question: RuleQuestion) => Breach> = {
  never(question) {
    const { explorer, asked, faults, rule } = question;
    if (rule.trigger) return findForbidden(question);
    if (explorer.isRuledOutAhead(asked)) return { answer: "none", states: [], configurations: 0n, caveats: [] };
    return { ...decide(explorer, "condition", asked, faults), says: saysForbidden(rule) };
  },
  always_reachable({ explorer, asked, faults, rule }) {
    const decision = decide(explorer, "trap", asked, faults);
    return { ...decision, says: `from ${inWords(decision.states)}, no run leads to ${quote(rule.condition.text)}.` };
  },
  reachable({ explorer, asked, faults, rule }) {
    const { answer, states, configurations, caveats } = decide(explorer, "condition", asked, faults);
    const opposite = answer === "unknown" ? answer : answer === "found" ? "none" : "found";
    return {
      answer: opposite,
      states,
      configurations,
      caveats,
      says: `no run leads to ${quote(rule.condition.text)}.`,
    };
  },
  eventually(question) {
    const within = deadlineOf(question.part, question.rule);
    return within === undefined ? findEndlessWait(question, question.given) : findMissedDeadline(question, within);
  },
};

export function findBreach(question: RuleQuestion): Breach {
  return question.explorer.refining(() => BREACHES[question.rule.kind](question));
}

function findForbidden(question: RuleQuestion): Breach {
  const { until } = question.rule;
  const release = until && question.bound(until);
  const { space, obligation } = question.watch({ forbidden: question.asked.condition, release });
  const decision = findCondition(space, brokenIn(space));
  return { ...decision, says: saysForbidden(question.rule), isVacuous: !obligation.isTriggered };
}

/** Each rule of the system's parts. */
export function judgeRules(explorer: Explorer): RuleVerdict[] {
  const owners = explorer.system.parts.filter(({ type }) => type.rules);
  const questions = owners.flatMap((part) => part.machine.rules.map((rule) => new RuleQuestion(explorer, part, rule)));
  explorer.searchAhead(
    questions.filter(({ rule }) => rule.kind === "never" && !rule.trigger).map(({ asked }) => asked),
  );
  // Only the last search is kept, so rules that tolerate as many faults go one after another. Those that need no
  // monitor come last, since the findings can then use their search.
  const inTurn = [...groupBy(questions, ({ rule }) => rule.tolerates).values()]
    .flat()
    .sort((a, b) => Number(needsMonitor(b.rule)) - Number(needsMonitor(a.rule)));
  const verdicts = new Map(inTurn.map((question) => [question, judgeRule(explorer, question.part, question.rule)]));
  return questions.map((question) => required(verdicts, question));
}

function needsMonitor({ kind, trigger, tolerates }: Rule): boolean {
  return kind === "eventually" || trigger !== undefined || tolerates !== undefined;
}

/** The one place where a rule gets its verdict. */
export function judgeRule(explorer: Explorer, part: SystemPart, rule: Rule): RuleVerdict {
  const question = new RuleQuestion(
    explorer,
    part,
    rule,
    rule.tolerates === undefined ? undefined : { most: rule.tolerates },
  );
  const { answer, steps, loopFrom, openedAt, says, isVacuous, caveats } = findBreach(question);
  const { subject } = question.asked;
  if (answer === "none") {
    const why = isVacuous ? `, but only because ${quote(rule.trigger?.text ?? "")} never does` : "";
    return { part, rule, verdict: "passed", message: `${subject} holds${why}.`, isVacuous };
  }
  const within = deadlineOf(part, rule);
  const after = steps ? ` ${afterSteps(steps.slice(0, loopFrom))}` : "";
  const sentences =
    answer === "found"
      ? [
          `${subject} is broken${after}: ${says}`,
          within !== undefined && loopFrom === undefined && describeLongestDelay(question),
        ]
      : [`${subject} could not be decided.`, steps && `It might be broken${after}.`];
  return {
    part,
    rule,
    verdict: answer === "found" ? "failed" : "unknown",
    message: [...sentences, ...caveats].filter(Boolean).join(" "),
    steps,
    loopFrom,
    window:
      openedAt === undefined ? undefined : { from: openedAt, to: within === undefined ? undefined : openedAt + within },
  };
}

import type { Expression } from "../model/code/tree.ts";
import type { Written } from "../model/code/written.ts";
import { required } from "../model/collections.ts";
import { quote } from "../model/diagnostic.ts";
import { suggestFrom } from "../model/nearest-name.ts";
import { RequestError } from "../model/request-error.ts";
import { showTime } from "../model/time.ts";
import type { SequenceViewData } from "../records/views.ts";
import type { RuleVerdict } from "./rules/judge-rule.ts";
import { type BrokenRule, rulesBrokenBy } from "./rules/watch-run.ts";
import { compileTruth } from "./running/compile-expression.ts";
import type { Frame } from "./running/frame.ts";
import type { Happening } from "./running/happening.ts";
import { playRun } from "./running/play.ts";
import { outcomeOf, type Played, stagesOf, whyEnded } from "./running/played.ts";
import type { Onlooker } from "./running/player.ts";
import type { Run } from "./running/run.ts";
import { type OwnedScenario, scenarioMessage } from "./scenarios/list-scenarios.ts";
import type { System } from "./system.ts";
import { inWords, quotePart, quoteStates, type SystemPart } from "./system-part.ts";
import { timersOf } from "./timers.ts";

/** A run to be drawn. */
export interface Story {
  name: string;
  system: System;
  /** The start, and then each step. */
  played: readonly Played[];
  verdict: SequenceViewData["verdict"];
  /** Where it went wrong. Without `at`, that is after its last message. */
  failure?: { message: string; part?: SystemPart; at?: Happening };
  /** The path of the part at which the run's own paths start. */
  top?: string;
  /** The index in `played` from which it repeats for ever. */
  loopFrom?: number;
  window?: StoryWindow;
}

/** Plays a story. A picture that needs more than `Played` keeps can look on. */
export type Teller = (onlooker?: Onlooker) => Story;

/** From when a rule asks for something, and until when. */
interface StoryWindow {
  /** The firing or the step after which the rule's trigger holds. */
  opening: Played;
  says: string;
  deadline?: { time: number; says: string };
}

export function isTimed({ system, played }: Story): boolean {
  return played.some(({ firings }) => firings) || hasTimers(system);
}

function hasTimers({ parts }: System): boolean {
  return parts.some((part) => timersOf(part).length > 0);
}

function playedRun(system: System, run: Run, onlooker?: Onlooker): Pick<Story, "system" | "played" | "loopFrom"> {
  const loopFrom = typeof run.loop_from === "number" ? run.loop_from + Number(!run.steps[0]?.start) : undefined;
  return { system, played: playRun(system, run, onlooker), loopFrom };
}

/** A user's run fails at the first step that breaks a rule or does not fire. */
export function storyOfRun(system: System, run: Run, onlooker?: Onlooker): Story {
  const [broken] = rulesBrokenBy(system, run);
  const played = broken
    ? playedWithWindow(system, run, { ...broken, verdict: "failed" }, onlooker)
    : playedRun(system, run, onlooker);
  const story = { name: system.top.name, ...played };
  const index = story.played.findIndex((step) => outcomeOf(step) !== "fired");
  const step = story.played[index];
  if (broken && (!step || broken.step <= index))
    return { ...story, verdict: "failed", failure: breachIn(story.played, broken) };
  if (!step) return { ...story, verdict: "passed" };

  const failed = step.firings?.find((firing) => outcomeOf(firing) === outcomeOf(step) && whyEnded(firing)) ?? step;
  const { happened, ending } = failed;
  const at = ending === "done" ? happened[0] : happened.at(-1);
  const result = at?.outcome === "guard_failed" ? "a guard refuses" : "has no transition on";
  const refusal = at?.part && `${quotePart(at.part)} is in ${quoteStates(at.from)}, and ${result} ${quote(at.event)}`;
  const cause = whyEnded(failed) || refusal || "no part takes the item";
  const place = index > 0 ? `Step ${index + Number(Boolean(run.steps[0]?.start))}` : "The start";
  return { ...story, verdict: "failed", failure: { message: `${place} fails: ${cause}.`, part: at?.part, at } };
}

function breachIn(played: readonly Played[], { step, message }: BrokenRule): Story["failure"] {
  const stages = played.slice(step, step + 1).flatMap(stagesOf);
  // A step that only sets or waits has no happening to follow. Its message names it.
  return { message, at: stages.flatMap(({ happened }) => happened).at(-1) };
}

/** The run that breaks a rule, or that might. `system` is the one in which the rule was judged. */
export function storyOfRule(system: System, judged: RuleVerdict, onlooker?: Onlooker): Story {
  const { rule, verdict, message, steps, loopFrom } = judged;
  if (!steps) {
    const cause = verdict === "passed" ? `The rule ${quote(rule.name)} holds, so no run breaks it.` : message;
    throw new RequestError("not-found", cause);
  }
  const story = playedWithWindow(system, { steps, loop_from: loopFrom }, judged, onlooker);
  return { ...story, name: rule.name, verdict, failure: { message } };
}

function playedWithWindow(
  system: System,
  run: Run,
  judged: RuleVerdict,
  onlooker?: Onlooker,
): Pick<Story, "system" | "played" | "loopFrom" | "window"> {
  const { rule, window } = judged;
  const release = rule.kind === "eventually" ? rule.condition : rule.until;
  let opening: Played | undefined;
  // Several steps can fall on the instant at which the window opens, and without timers all do.
  const story = playedRun(system, run, (stage, player) => {
    const { frame } = player.runner;
    if (window && stage.time === window.from) {
      if (mayHold(judged, release, frame) === true) opening = undefined;
      else if (mayHold(judged, rule.trigger, frame)) opening ??= stage;
    }
    onlooker?.(stage, player);
  });
  opening ??= window && story.played.flatMap(stagesOf).find(({ time = 0 }) => time >= window.from);
  return { ...story, window: opening && windowOf(judged, opening) };
}

function mayHold({ part, rule }: RuleVerdict, written: Written<Expression> | undefined, frame: Frame): unknown {
  if (!written) return false;
  const origin = { part, subject: `The rule ${quote(rule.name)}`, at: written.at };
  return compileTruth(required(part.code.bound.conditions, written), { frame, origin, isJudged: true })();
}

function windowOf({ rule, verdict, window }: RuleVerdict, opening: Played): StoryWindow {
  const { kind, trigger, condition, until } = rule;
  const { from = 0, to } = window ?? {};
  const asked =
    kind === "never"
      ? `must not hold${until ? ` until ${until.text}` : ""}`
      : `must follow${to === undefined ? "" : ` within ${showTime(to - from)}`}`;
  return {
    opening,
    says: `${trigger?.text} holds, so ${condition.text} ${asked}`,
    deadline: to === undefined ? undefined : { time: to, says: verdict === "failed" ? "deadline missed" : "deadline" },
  };
}

/** The top part's own scenario of that name, or else the only one further down. */
export function storyOfScenario(scenarios: readonly OwnedScenario[], name: string, onlooker?: Onlooker): Story {
  const named = scenarios.filter(({ scenario }) => scenario.definition.name === name);
  const [found] = named;
  if (!found) {
    const hint = suggestFrom(() => scenarios.map(({ scenario }) => scenario.definition.name))(name);
    throw new RequestError("not-found", `There is no scenario ${quote(name)} in this part or below it.${hint}`);
  }
  if (named.length > 1 && found.part.path !== "") {
    const owners = inWords(named.map(({ part }) => quotePart(part)));
    throw new RequestError("ambiguous-path", `${owners} each have a scenario ${quote(name)}. Ask one of these parts.`);
  }
  const judgement = found.judge();
  const { system, steps, verdict, mismatch } = judgement;
  // The search keeps no times, and has left out the variables that cannot affect the verdict. The picture shows both.
  const lacksSome =
    hasTimers(system) ||
    system.parts.some(({ variables }) => variables.size > 0) ||
    steps.some(({ data }) => data !== undefined);
  const isReplayed = judgement.played.length > 0 && (lacksSome || onlooker !== undefined);
  const shown = isReplayed ? playRun(system, { steps }, onlooker) : judgement.played;
  const message = scenarioMessage(found.scenario, judgement);
  const at = mismatch?.at && counterpartOf(mismatch.at, judgement.played, shown);
  const failure = verdict === "passed" ? undefined : { message, part: mismatch?.part, at };
  return { name, system, played: shown, verdict, failure, top: found.part.path };
}

/** A simulation also fires the timers that the search has left out, so only the happenings of one event are counted. */
function counterpartOf(at: Happening, searched: readonly Played[], shown: readonly Played[]): Happening | undefined {
  const alikeIn = (run: readonly Played[]): Happening[] =>
    run
      .flatMap(stagesOf)
      .flatMap(({ happened }) => happened.filter(({ part, event }) => part === at.part && event === at.event));
  return alikeIn(shown)[alikeIn(searched).indexOf(at)];
}

import { quote } from "../model/diagnostic.ts";
import { suggestFrom } from "../model/nearest-name.ts";
import { RequestError } from "../model/request-error.ts";
import type { SequenceViewData } from "../records/views.ts";
import type { Happening } from "./running/happening.ts";
import { playRun } from "./running/play.ts";
import { outcomeOf, type Played, whyEnded } from "./running/played.ts";
import type { Run } from "./running/run.ts";
import { type OwnedScenario, scenarioMessage } from "./scenarios/list-scenarios.ts";
import type { System } from "./system.ts";
import { inWords, quotePart, quoteStates, type SystemPart } from "./system-part.ts";

/** A run to be drawn. */
export interface Story {
  name: string;
  played: readonly Played[];
  verdict: SequenceViewData["verdict"];
  /** Where it went wrong. Without `at`, that is after its last message. */
  failure?: { message: string; part?: SystemPart; at?: Happening };
  /** The path of the part at which the run's own paths start. */
  top?: string;
}

/** A user's run fails at the first step that does not fire. */
export function storyOfRun(system: System, run: Run): Story {
  const played = playRun(system, run);
  const { name } = system.top;
  const index = played.findIndex((step) => outcomeOf(step) !== "fired");
  const failed = played[index];
  if (!failed) return { name, played, verdict: "passed" };

  const { input, happened, ending } = failed;
  const at = ending === "done" ? happened[0] : happened.at(-1);
  const result = at?.outcome === "guard_failed" ? "a guard refuses" : "has no transition on";
  const refusal = at?.part && `${quotePart(at.part)} is in ${quoteStates(at.from)}, and ${result} ${quote(at.event)}`;
  const cause = ending === "done" ? (refusal ?? "no part takes the item") : whyEnded(failed);
  const place = input ? `Step ${index + Number(Boolean(run.steps[0]?.start))}` : "The start";
  return { name, played, verdict: "failed", failure: { message: `${place} fails: ${cause}.`, part: at?.part, at } };
}

/** The top part's own scenario of that name, or else the only one further down. */
export function storyOfScenario(scenarios: readonly OwnedScenario[], name: string): Story {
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
  // The search has left out the variables that cannot affect the verdict, and the picture shows them all.
  const hasVariables = judgement.played.length > 0 && system.parts.some(({ variables }) => variables.size > 0);
  const played =
    hasVariables || steps.some(({ data }) => data !== undefined) ? playRun(system, { steps }) : judgement.played;
  const place = judgement.played.flatMap(({ happened }) => happened).indexOf(mismatch?.at as Happening);
  const message = scenarioMessage(found.scenario, judgement);
  const failure =
    verdict === "passed"
      ? undefined
      : { message, part: mismatch?.part, at: played.flatMap(({ happened }) => happened)[place] };
  return { name, played, verdict, failure, top: found.part.path };
}

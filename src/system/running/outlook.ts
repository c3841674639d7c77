import { z } from "zod";
import { withAncestors } from "../../model/collections.ts";
import { idPrefix } from "../../model/ids.ts";
import { stateId, transitionId } from "../../model/local-ids.ts";
import { drawnTargets } from "../../model/machine.ts";
import type { System } from "../system.ts";
import { innermostNames } from "../system-part.ts";
import type { Members } from "./members.ts";
import { outcomeOf, type Played, record, STEP_OUTCOMES } from "./play.ts";
import { readGuards } from "./read-run.ts";
import { type Answer, type Choose, runStepSchema, stepOf } from "./run.ts";
import type { Happening, Runner } from "./runner.ts";

/** The guards' values for the step that comes next. */
export const outlookRequestSchema = runStepSchema.pick({ guards: true });
export type OutlookRequest = z.infer<typeof outlookRequestSchema>;

/** Where a run has come to, as a diagram shows it, and how it can go on. */
export const outlookSchema = z.object({
  /** The active states, and those that are drawn around them. */
  state_ids: z.array(z.string()),
  /** The transitions that the last step took, and their parts. */
  transition_ids: z.array(z.string()),
  part_ids: z.array(z.string()),
  /** The inputs that some transition waits for. `to` has the innermost states of the first part that would move. */
  inputs: z.array(z.object({ step: runStepSchema, outcome: z.enum(STEP_OUTCOMES), to: z.array(z.string()) })),
  /** The guards that those inputs would ask. */
  guards: z.array(z.object({ part: z.string(), name: z.string(), value: z.boolean() })),
});
export type Outlook = z.infer<typeof outlookSchema>;

/** Tries each input and takes it back, so the runner ends where it was. */
export function outlookOf(system: System, runner: Runner, last: Played, request: OutlookRequest): Outlook {
  const fired = last.ending === "done" ? last.happened.filter(({ transitions }) => transitions.length > 0) : [];
  return {
    state_ids: activeIds(runner.members),
    transition_ids: [...new Set(fired.flatMap(transitionIds))],
    part_ids: [...new Set(fired.flatMap(({ part }) => part?.id ?? []))],
    ...tryInputs(system, runner, readGuards(system, request, "`outlook`")),
  };
}

function activeIds(members: Members): string[] {
  return members.all.flatMap((member) => {
    const prefix = idPrefix(member.part.id);
    const nodes = members.configurationOf(member).active.flatMap(({ node }) => node ?? []);
    return Array.from(withAncestors(nodes), (node) => prefix + stateId(node));
  });
}

function transitionIds({ part, transitions }: Happening): string[] {
  if (!part) return [];
  const prefix = idPrefix(part.id);
  return transitions.flatMap(({ written }) =>
    written ? drawnTargets(written).map((target) => prefix + transitionId(written, target)) : [],
  );
}

function tryInputs(system: System, runner: Runner, choose: Choose): Pick<Outlook, "inputs" | "guards"> {
  const inputs: Outlook["inputs"] = [];
  const guards = new Map<string, Outlook["guards"][number]>();
  for (const input of system.inputs.of(runner.members.all.map(({ part }) => part))) {
    // The step names only the guards that it needs, so that a run stays short.
    const unusual: Answer[] = [];
    const ask: Choose = (question) => {
      const { part, fullName: name, assumed } = question;
      const value = choose(question);
      const key = `${part.order} ${name}`;
      if (!guards.has(key)) guards.set(key, { part: part.path, name, value });
      if (value !== assumed) unusual.push([question, value]);
      return value;
    };
    const played = record(runner, input, () => runner.run(runner.tasksOf(input), ask));
    runner.undo();
    const outcome = outcomeOf(played);
    if (outcome === "no_match") continue;
    const moved = outcome === "fired" ? played.happened.find((each) => each.outcome === "fired") : undefined;
    inputs.push({ step: stepOf(input, unusual), outcome, to: innermostNames(moved?.to ?? []) });
  }
  return { inputs, guards: [...guards.values()] };
}

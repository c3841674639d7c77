import { flowNodeId, transitionId } from "../model/local-ids.ts";
import { shownName } from "../model/namespace.ts";
import type { Cause } from "../system/causes.ts";
import { afterSteps } from "../system/running/run.ts";
import type { Mishap } from "../system/search/observations.ts";
import type { Space } from "../system/search/space.ts";
import { type SystemFinding, unlessReal } from "./system-finding.ts";

export function outOfRange(space: Space): SystemFinding[] {
  return Array.from(space.observations.breaches, ([{ name }, mishap]) => ({
    ...findingOf(space, mishap, "out-of-range"),
    name,
  }));
}

export function codeRaises(space: Space): SystemFinding[] {
  return Array.from(space.observations.raises.values(), (mishap) => findingOf(space, mishap, "code-raises"));
}

function findingOf(space: Space, { cause, witness }: Mishap, code: "out-of-range" | "code-raises"): SystemFinding {
  const run = space.runOf(witness);
  // A search may have moved the stored numbers, and the run has its own.
  const told = run.played.at(-1)?.incidents.findLast((each) => "cause" in each && each.cause.subject === cause.subject);
  const { part, subject, says } = told && "cause" in told ? told.cause : cause;
  const message = `${subject} ${says}. That happens ${afterSteps(run.steps)}.`;
  return unlessReal(
    { code, severity: "error", part, ...elementOf(cause), message, steps: run.steps },
    witness.isReal,
    space,
    run,
  );
}

/** The action, or the first transition that has the guard. */
function elementOf({ part: { machine }, at }: Cause): Pick<SystemFinding, "name" | "view" | "halfId"> {
  const action = machine.actions.find((each) => each.at === at);
  if (action) return { name: shownName(action), view: "action", halfId: flowNodeId(action) };
  const transition = machine.transitions.find(({ condition }) => condition?.at === at);
  const guard =
    transition?.condition ?? [...machine.guards.values(), ...machine.transitionGuards].find((each) => each.at === at);
  return {
    name: guard?.name ?? "",
    view: "state",
    halfId: transition && transitionId(transition, transition.targets[0] ?? transition.from),
  };
}

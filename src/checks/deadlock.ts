import { groupBy } from "../model/collections.ts";
import { quote } from "../model/diagnostic.ts";
import { stateId } from "../model/local-ids.ts";
import type { ChartState } from "../statechart/chart.ts";
import { isInnermost } from "../statechart/configuration.ts";
import { sendingActions } from "../system/behavior.ts";
import { afterSteps } from "../system/running/run.ts";
import type { Happening } from "../system/running/runner.ts";
import { statesAt } from "../system/search/decide.ts";
import type { Space } from "../system/search/space.ts";
import type { System } from "../system/system.ts";
import { inWords, quotePart, type SystemPart } from "../system/system-part.ts";
import type { SystemFinding } from "./system-finding.ts";

interface Waiting {
  part: SystemPart;
  state: ChartState;
  items: string[];
}

/** The first configuration that no input changes, and in which a part waits for an item. */
export function deadlock(space: Space, system: System): SystemFinding | undefined {
  for (const index of space.stuck) {
    const waiting = waitingIn(space, index, system);
    const [first] = waiting;
    if (!first) continue;
    const steps = space.runTo(index);
    const waits = waiting.map(
      ({ part, items }) =>
        `${quotePart(part)} waits for ${inWords(
          items.map((item) => quote(item)),
          "or",
        )}`,
    );
    return {
      code: "deadlock",
      severity: "warning",
      part: first.part,
      name: first.state.name,
      view: "state",
      halfId: first.state.node && stateId(first.state.node),
      message: `The parts can lock up ${afterSteps(steps)}: no input changes ${inWords(statesAt(space, index))}, while ${inWords(waits)}.`,
      steps,
    };
  }
  return undefined;
}

function waitingIn(space: Space, index: number, { inputs, wiring }: System): Waiting[] {
  const { stepper } = space;
  const { runner } = stepper;
  space.load(index);
  // A part that has reached its final state owes nobody an item.
  const senders = runner.members.all.filter(
    (member) => runner.members.configurationOf(member).active[0]?.kind !== "final",
  );
  const owed = groupBy(
    senders.flatMap(({ part }) =>
      sendingActions(part).flatMap(
        ([{ action }]) => action?.emits?.flatMap((each) => wiring.routeOf(part, each)) ?? [],
      ),
    ),
    ({ taker }) => taker,
  );
  const waiting = runner.members.all.flatMap((member): Waiting | [] => {
    const { part, chart } = member;
    const { active } = runner.members.configurationOf(member);
    const applying = chart.semantics.nesting === "inherits" ? active : active.filter(isInnermost);
    const items = new Set(
      applying.flatMap(({ on }) =>
        [...on.keys()].filter(
          (event) => inputs.isDelivered(part, event) && owed.get(part)?.some(({ kind }) => kind === event),
        ),
      ),
    );
    return items.size > 0 ? { part, state: active.at(-1) as ChartState, items: [...items] } : [];
  });
  if (waiting.length === 0) return [];

  // A part that still gets its items is at work, even if they lead it back to the same state.
  const happened: Happening[] = [];
  runner.trace = happened;
  for (const input of stepper.inputs.keys()) stepper.eachWay(space.here, input, () => true);
  runner.trace = undefined;
  const served = new Set(
    happened.filter(({ arrival, outcome }) => arrival && outcome === "fired").map(({ part }) => part),
  );
  return waiting.filter(({ part }) => !served.has(part));
}

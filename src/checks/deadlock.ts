import { groupBy } from "../model/collections.ts";
import { quote } from "../model/diagnostic.ts";
import { stateId } from "../model/local-ids.ts";
import type { ChartState, ChartTransition } from "../statechart/chart.ts";
import { isInnermost } from "../statechart/configuration.ts";
import { afterSteps } from "../system/running/run.ts";
import type { Space } from "../system/search/space.ts";
import type { MeantState } from "../system/symbolic/sightings.ts";
import { inWords, quotePart, type SystemPart } from "../system/system-part.ts";
import { type SystemFinding, unlessReal } from "./system-finding.ts";

interface Waiting {
  part: SystemPart;
  state: ChartState;
  items: string[];
}

/** The first configuration that no input changes, and in which a part waits for an item. */
export function deadlock(space: Space): SystemFinding | undefined {
  const { inputs } = space.system;
  const takesItems: MeantState = ({ part }, { on }) => [...on.keys()].some((event) => inputs.isDelivered(part, event));
  return space.firstStuck((here) => {
    const waiting = waitingIn(space, here);
    const [first] = waiting;
    if (!first || space.waitsForTimer(here)) return undefined;
    const run = space.runTo(here);
    const waits = waiting.map(
      ({ part, items }) =>
        `${quotePart(part)} waits for ${inWords(
          items.map((item) => quote(item)),
          "or",
        )}`,
    );
    const finding: SystemFinding = {
      code: "deadlock",
      severity: "warning",
      part: first.part,
      name: first.state.name,
      view: "state",
      halfId: first.state.node && stateId(first.state.node),
      message: `The parts can lock up ${afterSteps(run.steps)}: no input changes ${inWords(space.describeSlots())}, while ${inWords(waits)}.`,
      steps: run.steps,
    };
    return unlessReal(finding, space.isReal(here), space, run);
  }, takesItems);
}

function waitingIn(space: Space, here: Int32Array): Waiting[] {
  const { stepper } = space;
  const { inputs, wiring } = space.system;
  const { slots } = stepper.runner;
  stepper.packing.load(here);
  // A part that has reached its final state owes nobody an item.
  const senders = slots.members.filter((member) => slots.configurationOf(member).active[0]?.kind !== "final");
  const owed = groupBy(
    senders.flatMap(({ part }) => part.code.sendings.flatMap(({ send }) => wiring.routeOf(part, send))),
    ({ taker }) => taker,
  );
  const waiting = slots.members.flatMap((member): Waiting | [] => {
    const { part, chart } = member;
    const { active } = slots.configurationOf(member);
    const applying = chart.semantics.nesting === "inherits" ? active : active.filter(isInnermost);
    const isOwed = (event: string): boolean =>
      inputs.isDelivered(part, event) && (owed.get(part) ?? []).some(({ kind }) => kind === event);
    // What the machine as a whole only takes note of, in any state, it does not wait for.
    const isAwaited = ({ source, targets }: ChartTransition): boolean => source !== chart.whole || targets.length > 0;
    const items = new Set(
      applying.flatMap(({ on }) =>
        [...on].flatMap(([event, own]) => (own.some(isAwaited) && isOwed(event) ? event : [])),
      ),
    );
    return items.size > 0 ? { part, state: active.at(-1) as ChartState, items: [...items] } : [];
  });
  if (waiting.length === 0) return [];

  // A part that still gets its items is at work, even if they lead it back to the same state.
  const happened = space.happeningsFrom(here);
  const served = new Set(
    happened.filter(({ arrival, outcome }) => arrival && outcome === "fired").map(({ part }) => part),
  );
  return waiting.filter(({ part }) => !served.has(part));
}

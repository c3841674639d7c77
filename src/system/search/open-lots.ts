import { append } from "../../model/collections.ts";
import { isTransient, NO_EVENT } from "../../statechart/chart.ts";
import { descriptorsOf } from "../../statechart/match-events.ts";
import type { Offer } from "../running/runner.ts";
import type { Member } from "../running/slots.ts";
import type { Stepper } from "./stepper.ts";

/** A machine with fewer inputs is quicker offered them all. */
const MANY_INPUTS = 32;

/**
 * Returns a function that gives, in their order, the lots that may change a configuration. A machine with an event or a
 * timer for each of its states would else cost the square of their number. Nothing if all are to be tried everywhere.
 */
export function openLots(
  { runner, packing }: Stepper,
  offers: readonly Offer[],
): ((here: Int32Array) => number[]) | undefined {
  const { slots, watch } = runner;
  if (offers.length < MANY_INPUTS || watch) return undefined;
  const own = new Map<Member | undefined, number[]>();
  // By the place of its clock among the slots of all, the lots of a timer. Only one that runs can fire.
  const ofClocks = new Map<number, number[]>();
  for (const [lot, { input, clock }] of offers.entries()) {
    const slot = clock && slots.clocks.length >= MANY_INPUTS ? slots.slotOfClock(clock) : undefined;
    if (slot !== undefined) append(ofClocks, slot - slots.firstOfClocks, lot);
    else append(own, input && !input.arrivals && !input.timer ? slots.memberOf(input.part) : undefined, lot);
  }
  const always: number[] = [];
  const listeners: { member: Member; byDescriptor: Map<string, number[]> }[] = [];
  for (const [member, lots] of own) {
    if (!member || lots.length < MANY_INPUTS || slots.slotOf(member.part.started) || !movesOnlyByName(member)) {
      for (const lot of lots) always.push(lot);
      continue;
    }
    const byDescriptor = new Map<string, number[]>();
    for (const lot of lots)
      for (const each of descriptorsOf(offers[lot]?.input?.event ?? NO_EVENT, member.chart.semantics.matching))
        append(byDescriptor, each, lot);
    listeners.push({ member, byDescriptor });
  }
  if (listeners.length + ofClocks.size === 0) return undefined;

  const known = Array.from(slots.codes, (): number[][] => []);
  return (here) => {
    const lots = new Set(always);
    for (const place of packing.inUse(here, slots.firstOfClocks, ofClocks.size && slots.clocks.length))
      for (const lot of ofClocks.get(place) ?? []) lots.add(lot);
    for (const { member, byDescriptor } of listeners) {
      for (const zone of member.zones.all) {
        const code = packing.codeIn(here, member.first + zone);
        const byCode = known[member.first + zone] as number[][];
        byCode[code] ??= member.zones
          .piece(zone, code)
          .active.flatMap(({ on }) => [...on.keys()].flatMap((each) => byDescriptor.get(each) ?? []));
        for (const lot of byCode[code]) lots.add(lot);
      }
    }
    return [...lots].sort((a, b) => a - b);
  };
}

/** Whether an event does nothing unless an active state has a transition on it. */
function movesOnlyByName({ chart }: Member): boolean {
  const { root, states, semantics } = chart;
  return (
    root.on.size === 0 &&
    states.every(
      (state) =>
        !isTransient(state) &&
        state.beforeAny.length + state.afterAny.length === 0 &&
        !(semantics.eventless === "at-once" && state.on.has(NO_EVENT)),
    )
  );
}

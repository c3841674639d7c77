import { quote } from "../../model/diagnostic.ts";
import { namedEvent } from "../../model/machine.ts";
import { NO_EVENT } from "../../statechart/chart.ts";
import { failureIn, type Happening } from "../running/happening.ts";
import { type Played, whyEnded } from "../running/played.ts";
import { quotePart, quoteStates, type SystemPart } from "../system-part.ts";
import type { Entry, Expectation } from "./expectation.ts";

/** How many of a scenario's entries, and of its item kinds, a run has matched. */
export interface Progress {
  entries: number;
  items: number;
}

/** Where a run departs from its scenario. */
export interface Mismatch extends Progress {
  /** Follows the scenario's name in a message. */
  says: string;
  part?: SystemPart;
  at?: Happening;
}

/** Says which states a part is in, once a step has ended. */
export type StatesOf = (part: SystemPart) => string;

/** Holds one step against what the scenario expects next. Items that leave the owner count only if `countsLeaving`. */
export function matchStep(
  expectation: Expectation,
  before: Progress,
  played: Played,
  { countsLeaving, statesOf }: { countsLeaving: boolean; statesOf: StatesOf },
): Progress | Mismatch {
  const { input, happened, ending } = played;
  if (ending !== "done" || failureIn(played.incidents)) {
    const place = input ? placeOf(expectation, before) : "its start";
    return { ...before, says: `fails at ${place}: ${whyEnded(played)}.`, part: input?.part };
  }
  const { entries, itemKinds } = expectation;
  const isEntry = (happening: Happening): boolean => mustBeListed(expectation, happening);
  const countMatching = (fired: readonly Happening[]): number =>
    fired.findIndex((each, index) => !isSame(entries[before.entries + index], each));
  const orders = [happened, effectsFirst(happened)].map((order) => order.filter(isEntry));
  const counts = orders.map(countMatching);
  if (!counts.includes(-1)) {
    const count = Math.max(...counts);
    const instead = orders[counts.indexOf(count)]?.[count];
    return missingEntry(expectation, { ...before, entries: before.entries + count }, happened, statesOf, instead);
  }

  const progress = { entries: before.entries + (orders[0]?.length ?? 0), items: before.items };
  for (const item of itemKinds
    ? happened.filter(({ arrival, part }) => arrival?.sourcePort && (part || countsLeaving))
    : []) {
    const expected = itemKinds?.[progress.items];
    if (expected !== item.event) return wrongItem(progress, item, expected);
    progress.items++;
  }
  return progress;
}

function mustBeListed(
  { listsAll, system, silent }: Expectation,
  { part, event, outcome, hasFailed }: Happening,
): boolean {
  const isSilent = event === NO_EVENT || silent.some((timer) => timer.part === part && timer.event === event);
  return outcome === "fired" && !hasFailed && !isSilent && (listsAll || part === system.top);
}

function placeOf({ listsAll }: Expectation, { entries }: Progress): string {
  return `${listsAll ? "interaction" : "step"} ${entries + 1}`;
}

function isSame(entry: Entry | undefined, { part, event }: Happening): boolean {
  return entry !== undefined && entry.part === part && entry.event === namedEvent(entry.part.machine, event);
}

/** tg-model's order, which records a transition once all that its effect has caused is over. */
function effectsFirst(happened: readonly Happening[]): Happening[] {
  const ordered: Happening[] = [];
  const open: Happening[] = [];
  for (const happening of happened) {
    while (open.length > happening.depth) ordered.push(open.pop() as Happening);
    open.push(happening);
  }
  return [...ordered, ...open.reverse()];
}

/** The next entry has not come in the last step. `instead` came in its place, if anything did. */
export function missingEntry(
  expectation: Expectation,
  progress: Progress,
  happened: readonly Happening[],
  statesOf: StatesOf,
  instead?: Happening,
): Mismatch {
  const { entries, listsAll, system } = expectation;
  const expected = entries[progress.entries];
  const other =
    instead?.part && `${quotePart(instead.part)} takes ${quote(instead.event)} in ${quoteStates(instead.from)}`;
  if (!expected) return { ...progress, says: `fails after its end: ${other} too.`, part: instead?.part, at: instead };

  const { part, event } = expected;
  const fails = `fails at ${placeOf(expectation, progress)}:`;
  const refused = happened.findLast((each) => isSame(expected, each) && each.outcome !== "fired");
  if (refused) {
    const state = quoteStates(refused.from);
    const whole = refused.from.map(({ name }) => quote(name)).join(", ");
    const result = refused.arrival ? "drops" : "has no transition on";
    const says = listsAll
      ? `${fails} ${quotePart(part)} is in ${state}, and ${refused.outcome === "no_match" ? result : "a guard refuses"} ${quote(event)}.`
      : `${fails} ${quote(event)} cannot fire in ${whole}.`;
    return { ...progress, says, part, at: refused };
  }
  const late = happened.find((each) => isSame(expected, each));
  const waits = `${quotePart(part)} is in ${late && instead ? quoteStates(late.from) : statesOf(part)}, and should take ${quote(event)}`;
  const why = system.inputs.isTimed(part, event)
    ? "No timer gives it then."
    : "That is no input, and nothing has sent it.";
  const says = other ? `${fails} ${waits}. Instead ${other}.` : `${fails} ${waits}. ${why}`;
  return { ...progress, says, part: instead?.part ?? part, at: instead };
}

function wrongItem(progress: Progress, item: Happening, expected: string | undefined): Mismatch {
  const { part, event, arrival, from } = item;
  const receiver = part && ` to ${quotePart(part)}${from.length > 0 ? `, which is in ${quoteStates(from)}` : ""}`;
  const sends = `${quotePart(arrival?.source as SystemPart)} sends ${quote(event)}${receiver ?? ""}`;
  const says =
    expected === undefined
      ? `lists no item ${progress.items + 1}, but ${sends}.`
      : `fails at item ${progress.items + 1}: ${quote(expected)} should come, but ${sends}.`;
  return { ...progress, says, part: arrival?.source, at: item };
}

/** What the scenario can see of the beginning of a step. Nothing once that cannot match it any more. */
export function historyOf(
  expectation: Expectation,
  before: Progress,
  happened: readonly Happening[],
  countsLeaving: boolean,
): string | undefined {
  const { entries, itemKinds, canCatch } = expectation;
  const isTaken = (each: Happening): boolean => mustBeListed(expectation, each);
  const taken = happened.filter(isTaken);
  const items = itemKinds ? happened.filter(({ arrival, part }) => arrival?.sourcePort && (part || countsLeaving)) : [];
  if (!items.every(({ event }, index) => itemKinds?.[before.items + index] === event)) return undefined;
  const fits = (order: readonly Happening[]): boolean =>
    order.every((each, index) => isSame(entries[before.entries + index], each));
  // In tg-model's order, the last one and its causes may not have their places yet.
  const placed = (): Happening[] => effectsFirst(happened).slice(0, -1 - (happened.at(-1)?.depth ?? 0));
  // A transition whose failure is caught is taken back, and then no longer counts.
  const mayMatch =
    canCatch || (before.entries + taken.length <= entries.length && (fits(taken) || fits(placed().filter(isTaken))));
  return mayMatch
    ? JSON.stringify([items.length, taken.map(({ part, event, depth }) => [part?.order, event, depth])])
    : undefined;
}

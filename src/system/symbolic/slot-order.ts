import { type Expression, expressionsOf } from "../../model/code/tree.ts";
import { closure } from "../../model/collections.ts";
import type { ChartTransition } from "../../statechart/chart.ts";
import { transitionsIn } from "../behavior.ts";
import type { Member, Slots } from "../running/slots.ts";
import type { System } from "../system.ts";

/** By slot, those that one transition uses together with it. */
type Links = Set<number>[];

/** A slot with this many times the usual count of links is a hub, such as a bus or a controller of all. */
const HUB = 3;

/**
 * Orders of the slots that are worth a try, each by level. A diagram stays small where what depends on each other lies
 * close together. So this tries several walks through the wiring, and takes the one that leaves the fewest loose ends at
 * each level. Which end is better on top depends on where cascades run, and only a search shows that.
 */
export function ordersOf(system: System, slots: Slots): number[][] {
  const links = linksOf(system, slots);
  const all = [...links.keys()].filter(
    (slot) => slot < slots.firstOfClocks || slot >= slots.codes.length - slots.variables.length,
  );
  const degrees = all.map((slot) => degreeOf(links, slot)).sort((a, b) => a - b);
  const hubs = all.filter((slot) => degreeOf(links, slot) > HUB * Math.max(1, degrees[degrees.length >> 1] ?? 0));
  const orders = [[], ...(hubs.length > 0 ? [hubs] : [])].flatMap((first) =>
    [true, false].map((isDeep) => walk(links, all, first, isDeep)),
  );
  const costs = orders.map((order) => costOf(links, order));
  const best = orders[costs.indexOf(Math.min(...costs))] as number[];
  const isHub = new Set(hubs);
  const count = best.findIndex((slot) => !isHub.has(slot));
  const turned = count > 0 ? [[...best.slice(0, count), ...best.slice(count).reverse()]] : [];
  // Many inputs use a monitor's slots, and at the bottom the work on them is shared.
  const ofMonitor = slots.bitsBetween.map((_, index) => slots.firstOfClocks + index);
  return [best, ...turned].flatMap((order) => [order, order.toReversed()]).map((order) => [...order, ...ofMonitor]);
}

function degreeOf(links: Links, slot: number): number {
  return links[slot]?.size ?? 0;
}

function linksOf({ wiring }: System, slots: Slots): Links {
  const links: Links = Array.from(slots.codes, () => new Set());
  function link(a: number, b: number | undefined): void {
    if (b === undefined || a === b) return;
    links[a]?.add(b);
    links[b]?.add(a);
  }
  function usedBy({ part }: Member, transition: ChartTransition): (number | undefined)[] {
    const { source, targets, effects, guards } = transition;
    const { code } = part;
    const statements = [...source.exit, ...effects, ...targets.flatMap(({ entry }) => entry)].flatMap((action) =>
      code.statementsOf(action),
    );
    const expressions: Expression[] = [
      ...guards.flatMap((name) => code.conditionOf(code.guardNamed(name, transition)) ?? []),
      ...statements.flatMap(expressionsOf),
      ...statements.flatMap((each) => ("target" in each ? each.target : [])),
    ];
    const named = code.nodesIn(expressions).map((leaf) => {
      if (leaf.op === "variable") return slots.slotOf(part.holderOf(leaf))?.index;
      const member = leaf.op === "state" && slots.memberOf(part.below(leaf.part));
      return member ? member.first + member.zones.zoneOf(member.chart.stateOf(leaf.state)) : undefined;
    });
    const reached = statements.flatMap((each) => {
      if (each.op === "raise") return zonesTaking(slots.memberOf(part), each.event);
      if (each.op !== "send") return [];
      return wiring.routeOf(part, each).flatMap(({ taker }) => zonesTaking(taker && slots.memberOf(taker), each.kind));
    });
    return [...named, ...reached];
  }

  for (const member of slots.members) {
    const { part, chart, zones, first } = member;
    const lastWith = new Map<string, number>();
    link(first, slots.slotOf(part.started)?.index);
    for (const transition of transitionsIn(chart)) {
      const home = first + zones.zoneOf(transition.source);
      for (const slot of usedBy(member, transition)) link(home, slot);
      for (const event of transition.events) {
        link(home, lastWith.get(event));
        lastWith.set(event, home);
      }
    }
    for (const state of chart.states) link(first + zones.zoneOf(state), first + zones.zoneOf(state.parent ?? state));
    for (const invoked of member.invocations) link(first, slots.memberOf(invoked.part)?.first);
  }
  return links;
}

function zonesTaking(member: Member | undefined, event: string): number[] {
  return member ? member.part.code.touchedBy(event).map((zone) => member.first + zone) : [];
}

/** `first`, and then each group of linked slots from one of its far ends, depth first or breadth first. */
function walk(links: Links, all: readonly number[], first: readonly number[], isDeep: boolean): number[] {
  const order = new Set(first);
  const byDegree = (a: number, b: number): number => degreeOf(links, a) - degreeOf(links, b);
  const around = (slot: number): number[] => [...(links[slot] ?? [])].filter((each) => !order.has(each)).sort(byDegree);
  for (const slot of all.toSorted(byDegree)) {
    if (order.has(slot)) continue;
    const end = [...closure([slot], around)].at(-1) as number;
    if (!isDeep) for (const each of closure([end], around)) order.add(each);
    for (const left = isDeep ? [end] : []; left.length > 0; ) {
      const next = left.pop() as number;
      if (order.has(next)) continue;
      order.add(next);
      for (const each of around(next).reverse()) left.push(each);
    }
  }
  return [...order];
}

/** At each cut, a diagram must tell apart the values of the slots on one side that are linked across it. */
function costOf(links: Links, order: readonly number[]): number {
  const places = new Map(order.map((slot, place) => [slot, place]));
  const before = new Int32Array(order.length + 1);
  const after = new Int32Array(order.length + 1);
  for (const [slot, place] of places) {
    const others = Array.from(links[slot] ?? [], (each) => places.get(each) ?? place);
    (before[place] as number)++;
    (before[others.reduce((a, b) => Math.max(a, b), place)] as number)--;
    (after[others.reduce((a, b) => Math.min(a, b), place)] as number)++;
    (after[place] as number)--;
  }
  let cost = 0;
  for (let cut = 0, openBefore = 0, openAfter = 0; cut < order.length; cut++) {
    openBefore += before[cut] as number;
    openAfter += after[cut] as number;
    cost += 2 ** Math.min(openBefore, openAfter, 500);
  }
  return cost;
}

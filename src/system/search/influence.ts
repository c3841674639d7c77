import { append, closure, groupBy } from "../../model/collections.ts";
import { atomsOf } from "../../model/condition.ts";
import { mayNotRest, sendingActions } from "../behavior.ts";
import type { System } from "../system.ts";
import { byPartOrder, computedGuards, hasMachine, type SystemPart } from "../system-part.ts";

/** An item that a part sends on an event, or on any if that is absent. */
interface Trigger {
  sender: SystemPart;
  event?: string;
  taker: SystemPart;
  kind: string;
}

/** Which machines can affect which. It lets a search leave out all that cannot change its answer. */
export class Influence {
  /** For each machine, those that affect it directly. */
  readonly #causes = new Map<SystemPart, SystemPart[]>();
  readonly #neighbours = new Map<SystemPart, SystemPart[]>();
  readonly #system: System;

  constructor(system: System) {
    this.#system = system;
    const triggers: Trigger[] = [];
    for (const part of system.parts.filter(hasMachine)) {
      for (const [, condition] of computedGuards(part))
        for (const atom of atomsOf(condition)) this.#add(atom.part, part);
      const actions = sendingActions(part);
      for (const [{ action }, event] of actions) {
        for (const { taker, kind } of action?.emits?.flatMap((each) => system.wiring.routeOf(part, each)) ?? [])
          if (taker) triggers.push({ sender: part, event, taker, kind });
      }
      if (actions.some(([{ action }]) => action?.unknown_sends !== undefined)) this.#addUnknownSends(part);
    }
    for (const { sender, taker } of triggers) this.#add(sender, taker);
    // An endless cascade takes back the whole step, so the parts that can cause one affect those that set it off.
    for (const { sender, taker } of leadingToCycles(triggers)) this.#add(taker, sender);
    // One input that moves several machines ties them together.
    for (const { arrivals = [] } of system.inputs.sends) {
      const takers = arrivals.flatMap(({ taker }) => taker ?? []);
      for (const [index, taker] of takers.entries()) this.#add(takers.at(index - 1) as SystemPart, taker);
    }
  }

  /** These machines and all that can affect them, in the system's order. They run the same with or without the rest. */
  coneOf(parts: Iterable<SystemPart>): SystemPart[] {
    return [...closure(parts, (part) => this.#causes.get(part) ?? [])].sort(byPartOrder);
  }

  /** The machines that get items or have to do with others, in groups that have nothing to do with each other. */
  groups(): SystemPart[][] {
    const groups: SystemPart[][] = [];
    const left = new Set(this.#system.parts.filter((part) => this.#neighbours.has(part)));
    for (const first of left) {
      const group = [...closure([first], (part) => this.#neighbours.get(part) ?? [])].sort(byPartOrder);
      for (const part of group) left.delete(part);
      groups.push(group);
    }
    return groups;
  }

  /** The fewest cones that together hold the whole group. */
  widestCones(group: readonly SystemPart[]): SystemPart[][] {
    const seen = new Set<SystemPart>();
    const unseenCauses = (part: SystemPart): SystemPart[] =>
      this.#causes.get(part)?.filter((each) => !seen.has(each)) ?? [];
    const candidates: SystemPart[] = [];
    for (const part of group) {
      if (seen.has(part)) continue;
      candidates.push(part);
      for (const each of closure([part], unseenCauses)) seen.add(each);
    }
    // A candidate can lie only in the cone of a later one.
    const cones: SystemPart[][] = [];
    seen.clear();
    for (const candidate of candidates.reverse()) {
      if (seen.has(candidate)) continue;
      const cone = this.coneOf([candidate]);
      for (const each of cone) seen.add(each);
      cones.push(cone);
    }
    return cones.reverse();
  }

  #add(cause: SystemPart, affected: SystemPart): void {
    append(this.#causes, affected, cause);
    append(this.#neighbours, affected, cause);
    append(this.#neighbours, cause, affected);
  }

  /** What cannot be told may reach any part below the sender, and any that those are connected to. */
  #addUnknownSends(sender: SystemPart): void {
    const { wiring } = this.#system;
    const below = closure([sender], ({ children }) => children.values());
    for (const part of closure(below, (each) => wiring.neighboursOf(each))) {
      if (hasMachine(part) && part !== sender) this.#add(sender, part);
    }
  }
}

/** The triggers from which a chain of others can go on without end. The rest are peeled off from their ends. */
function leadingToCycles(triggers: readonly Trigger[]): Trigger[] {
  const keyOf = (part: SystemPart, event?: string): string => JSON.stringify([part.order, event]);
  const targetOf = ({ taker, kind }: Trigger): string => keyOf(taker, kind);
  const byTarget = groupBy(triggers, targetOf);
  // An event of a part leads to what the part sends on it, and to what it may send on any.
  const edges = triggers.map((trigger) => [keyOf(trigger.sender, trigger.event), targetOf(trigger)] as const);
  for (const [key, [trigger]] of byTarget) {
    const { taker } = trigger as Trigger;
    edges.push([key, mayNotRest(taker) ? key : keyOf(taker)]);
  }

  const waysOn = new Map(
    Array.from(
      groupBy(edges, ([from]) => from),
      ([key, own]) => [key, own.length],
    ),
  );
  const into = groupBy(edges, ([, to]) => to);
  const ends = new Set([...into.keys()].filter((key) => !waysOn.has(key)));
  for (const end of ends) {
    for (const [from] of into.get(end) ?? []) {
      waysOn.set(from, (waysOn.get(from) ?? 0) - 1);
      if (waysOn.get(from) === 0) ends.add(from);
    }
  }
  return triggers.filter((trigger) => !ends.has(targetOf(trigger)));
}

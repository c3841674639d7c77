import { type Expression, expressionsOf, STARTED, type Statement } from "../../model/code/tree.ts";
import { append, closure, leadingToCircles, required } from "../../model/collections.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import { NO_EVENT } from "../../statechart/chart.ts";
import { behaviorOf } from "../behavior.ts";
import { fieldsOf } from "../inputs.ts";
import { invocationsOf } from "../invocations.ts";
import type { System } from "../system.ts";
import { byPartOrder, type Holder, hasCode, hasMachine, SystemPart, type VariableHolder } from "../system-part.ts";
import { timersOf } from "../timers.ts";
import { watchersIn, wokenBy } from "../watchers.ts";
import { messageOf, outcomesOf, type Site, sitesIn } from "./code-sites.ts";
import type { Cone } from "./cone.ts";
import { holderAt, mayRaiseAmong } from "./failures.ts";

/** A piece of one part's code: a statement, a field that it sends, a name of `let`, or a guard that is not computed. */
interface Piece {
  part: SystemPart;
}

/** What can affect something, or be affected. A part stands for its machine. */
export type Factor = SystemPart | Holder | Piece;

export interface InfluencedCone extends Cone {
  factors: ReadonlySet<Factor>;
}

function partsFrom(top: SystemPart): Set<SystemPart> {
  return closure([top], ({ children }) => children.values());
}

/** What can affect what, by the read and write sets. It lets a search leave out all that cannot change its answer. */
export class Influence {
  /** The machines whose code may raise, and so take a step back. */
  readonly raising = new Set<SystemPart>();
  readonly #bounded = new Map<SystemPart, Holder[]>();
  readonly #system: System;
  /** For each factor, those that affect it directly. */
  readonly #causes = new Map<Factor, Factor[]>();
  readonly #neighbours = new Map<Factor, Factor[]>();
  readonly #pieces = new Map<SystemPart, Map<unknown, Piece>>();
  readonly #written = new Set<Holder>();
  /** By part, the statements that send it what it has no transition on. */
  readonly #ignored = new Map<SystemPart, Piece[]>();
  /** The machines that get items. */
  readonly #takers = new Set<SystemPart>();

  constructor(system: System) {
    this.#system = system;
    const coded = system.parts.filter(hasCode);
    const sites = coded.flatMap(sitesIn);
    for (const { part, statement } of sites) {
      if (statement.op === "assign" && statement.target.op === "variable")
        this.#written.add(part.holderOf(statement.target));
      if (statement.op === "opaque") this.#addUnreadWrites(part);
      for (const { target, taker } of statement.op === "send" ? system.wiring.routeOf(part, statement) : [])
        if (target && !taker) append(this.#ignored, target, this.#piece(part, statement));
    }
    for (const part of coded) {
      if (!part.code.allNodes().some((node) => node.op === "opaque" && node.mayDoAnything)) continue;
      this.#addUnreadWrites(part);
      for (const factor of this.#withinReachOf(part)) this.#add(part, factor);
    }
    const mayRaise = mayRaiseAmong(coded, sites, system.wiring);
    for (const part of coded) {
      for (const condition of part.code.conditions) {
        this.#addReads(part, condition, part);
        if (mayRaise(part, condition)) this.raising.add(part);
      }
    }
    for (const site of sites) this.#addSite(site, (expression) => mayRaise(site.part, expression));
    for (const part of this.raising) if (behaviorOf(part).chart.semantics.failureEvent) this.raising.delete(part);
    this.#addTakingBack(coded);
    for (const owner of system.parts) {
      for (const { part, endEvent } of invocationsOf(owner)) {
        this.#add(owner, part);
        if (endEvent !== undefined) this.#add(part, owner);
      }
    }
    // One input that moves several machines ties them together.
    for (const { arrivals = [] } of system.inputs.sends) {
      const takers = arrivals.flatMap(({ taker }) => taker ?? []);
      for (const [index, taker] of takers.entries()) this.#add(takers.at(index - 1) as SystemPart, taker);
      for (const taker of takers) this.#takers.add(taker);
    }
  }

  /** The machines and variables that a condition on this part reads. */
  readBy(part: SystemPart, condition: Expression, action?: FlowNode): Factor[] {
    return part.code.nodesIn([condition]).flatMap((leaf): Factor | [] => {
      if (leaf.op === "state") return part.below(leaf.part);
      if (leaf.op === "local") return this.#piece(part, `let ${action?.index} ${leaf.name}`);
      if (leaf.op === "guard") return this.#piece(part, `guard ${leaf.name}`);
      if (leaf.op === "variable" && leaf.variable === STARTED) this.#addStart(part.below(leaf.part));
      const holder = holderAt(part, leaf);
      return holder && (!holder.variable || holder.variable.external || this.#written.has(holder)) ? holder : [];
    });
  }

  /** The variables and fields with bounds to which the part's code gives a value. */
  boundedSetBy(part: SystemPart): Holder[] {
    return this.#bounded.get(part) ?? [];
  }

  /** Every statement that sends an item. */
  sends(): Factor[] {
    return this.#system.parts
      .filter(hasCode)
      .flatMap((part) => part.code.sendings.map(({ send }) => this.#piece(part, send)));
  }

  /** These and all that can affect them. */
  coneOf(wanted: Iterable<Factor>): InfluencedCone {
    const factors = closure(wanted, (factor) => this.#causes.get(factor) ?? []);
    const all = [...factors];
    const variables = all.filter((each): each is VariableHolder => "variable" in each && this.#written.has(each));
    const machines = all.filter((each) => each instanceof SystemPart).sort(byPartOrder);
    return {
      factors,
      machines,
      timers: machines
        .flatMap(timersOf)
        .filter(({ part, sending }) => !sending || factors.has(this.#piece(part, sending.send))),
      variables: variables.sort(
        (a, b) => byPartOrder(a.part, b.part) || Number(a.name > b.name) - Number(a.name < b.name),
      ),
      mayRaise: machines.some((part) => this.raising.has(part)),
      holds: (holder) => factors.has(holder),
      runs: (part, code) => factors.has(this.#piece(part, code)),
    };
  }

  /** The machines that get items or have to do with others, in groups that have nothing to do with each other. */
  groups(): SystemPart[][] {
    const groups: SystemPart[][] = [];
    const left = new Set(this.#system.parts.filter((part) => this.#neighbours.has(part)));
    for (const first of left) {
      const linked = [...closure<Factor>([first], (factor) => this.#neighbours.get(factor) ?? [])];
      const group = linked.filter((each) => each instanceof SystemPart).sort(byPartOrder);
      for (const part of group) left.delete(part);
      if (group.length > 1 || this.#takers.has(first)) groups.push(group);
    }
    return groups;
  }

  /** The fewest cones that together hold all the group's machines. */
  widestCones(group: readonly SystemPart[]): InfluencedCone[] {
    const seen = new Set<Factor>();
    const unseenCauses = (factor: Factor): Factor[] =>
      this.#causes.get(factor)?.filter((each) => !seen.has(each)) ?? [];
    const candidates: SystemPart[] = [];
    for (const part of group) {
      if (seen.has(part)) continue;
      candidates.push(part);
      for (const each of closure([part], unseenCauses)) seen.add(each);
    }
    // A candidate can lie only in the cone of a later one.
    const cones: InfluencedCone[] = [];
    seen.clear();
    for (const candidate of candidates.reverse()) {
      if (seen.has(candidate)) continue;
      const cone = this.coneOf([candidate]);
      for (const each of cone.machines) seen.add(each);
      cones.push(cone);
    }
    return cones.reverse();
  }

  #piece(part: SystemPart, key: Statement | Expression | string): Piece {
    if (!this.#pieces.has(part)) this.#pieces.set(part, new Map());
    const pieces = required(this.#pieces, part);
    if (!pieces.has(key)) pieces.set(key, { part });
    return required(pieces, key);
  }

  #add(cause: Factor, affected: Factor): void {
    append(this.#causes, affected, cause);
    append(this.#neighbours, affected, cause);
    append(this.#neighbours, cause, affected);
  }

  #addUnreadWrites(part: SystemPart): void {
    for (const { named } of partsFrom(part))
      for (const holder of named.values())
        if (
          !holder.variable.external &&
          holder.variable.computed === undefined &&
          !holder.part.machine.delays.has(holder.name)
        )
          this.#written.add(holder);
  }

  /** A part's start gets a slot only where something asks for it. */
  #addStart(part: SystemPart): void {
    if (this.#written.has(part.started) || !hasMachine(part)) return;
    this.#written.add(part.started);
    this.#add(part, part.started);
    for (const sending of this.#ignored.get(part) ?? []) this.#add(sending, part.started);
  }

  #addReads(part: SystemPart, expression: Expression, reader: Factor, action?: FlowNode): void {
    for (const factor of this.readBy(part, expression, action)) this.#add(factor, reader);
    // A run names the askings of a guard by their count, so none can be left out where one is kept.
    for (const leaf of part.code.nodesIn([expression]))
      if (leaf.op === "guard") this.#add(reader, this.#piece(part, `guard ${leaf.name}`));
  }

  #addSite({ part, action, statement, around }: Site, mayRaise: (expression: Expression) => boolean): void {
    const piece = this.#piece(part, statement);
    const message = messageOf(part, statement, this.#system.wiring);
    this.#add(around ? this.#piece(part, around) : part, piece);
    for (const expression of expressionsOf(statement)) {
      const reader = message ? this.#piece(part, expression) : piece;
      this.#add(piece, reader);
      this.#addReads(part, expression, reader, action);
      const asksTheMachinesGuard = part.code
        .nodesIn([expression])
        .some((leaf) => leaf.op === "guard" && part.code.guardsOfTransitions.has(leaf.name));
      if (mayRaise(expression)) this.raising.add(part);
      if (mayRaise(expression) || asksTheMachinesGuard) this.#add(reader, part);
    }

    if (statement.op === "let") this.#add(piece, this.#piece(part, `let ${action.index} ${statement.name}`));
    // A send can take its name from another, which `cancel` then no longer stops.
    const id = statement.op === "cancel" ? statement.id : statement.op === "send" ? statement.later?.id : undefined;
    for (const { sending, namesakes } of id === undefined ? [] : timersOf(part))
      if (sending && sending.send.later?.id === id && (statement.op === "cancel" || namesakes))
        this.#add(piece, this.#piece(part, sending.send));
    if (statement.op === "enter" && statement.target.op === "state")
      this.#add(piece, part.below(statement.target.part));
    if (statement.op === "send" && part.code.readsOutcome(action))
      for (const [local] of outcomesOf(part, statement, this.#system.wiring))
        for (const cause of [piece, ...(message?.takers ?? [])])
          this.#add(cause, this.#piece(part, `let ${action.index} ${local}`));
    if (statement.op === "fail") this.raising.add(part);
    if (statement.op === "fail" || statement.op === "while") this.#add(piece, part);
    if (statement.op === "opaque") for (const factor of this.#withinReachOf(part)) this.#add(piece, factor);
    if (statement.op === "assign" && statement.target.op === "variable") {
      const target = part.holderOf(statement.target);
      this.#add(piece, target);
      if (part.code.decidesRest(action)) this.#add(piece, part);
      if (target.variable.range || target.variable.values) append(this.#bounded, part, target);
    }
    for (const taker of message?.takers ?? []) {
      this.#add(piece, taker);
      if (statement.op === "send" && part.code.isItem(statement)) this.#takers.add(taker);
      for (const [name, value] of message?.data ?? []) {
        const { range, values } = fieldsOf(taker, message?.event ?? "")?.get(name) ?? {};
        this.#add(this.#piece(part, value), taker.field(name));
        if (range || values) append(this.#bounded, part, taker.field(name));
      }
    }
  }

  /** What cannot be read may set the variables of any part below, and reach those and any that they are connected to. */
  #withinReachOf(sender: SystemPart): Factor[] {
    const below = partsFrom(sender);
    const reached = closure(below, (each) => this.#system.wiring.neighboursOf(each));
    return [...[...reached].filter(hasMachine), ...[...below].flatMap(({ named }) => [...named.values()])];
  }

  /** A step that raises or never ends is taken back whole, so the parts that can cause that affect those that set it off. */
  #addTakingBack(coded: readonly SystemPart[]): void {
    const keyOf = (part: SystemPart, event?: string): string => JSON.stringify([part.order, event]);
    const triggers = coded.flatMap((sender) =>
      sender.code.sendings.flatMap(({ send, events }) =>
        this.#system.wiring
          .routeOf(sender, send)
          .flatMap(({ taker }) => (taker ? { sender, events, taker, to: keyOf(taker, send.kind) } : [])),
      ),
    );
    const watchers = watchersIn(this.#system);
    for (const sender of coded)
      for (const taker of wokenBy(sender, watchers))
        triggers.push({ sender, events: [undefined], taker, to: keyOf(taker, NO_EVENT) });
    // An event of a part leads to what the part sends on it, and to what it may send on any.
    const links = triggers.flatMap(({ sender, events, taker, to }): [string, string][] => [
      ...events.map((event): [string, string] => [keyOf(sender, event), to]),
      [to, this.raising.has(taker) || taker.code.mayNotRest ? to : keyOf(taker)],
    ]);
    const risky = leadingToCircles(links);
    for (const { sender, taker, to } of triggers) if (risky.has(to)) this.#add(taker, sender);
  }
}

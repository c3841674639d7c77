import { groupBy } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import { shownName } from "../../model/namespace.ts";
import type { ChartTransition } from "../../statechart/chart.ts";
import type { Configuration, Guards } from "../../statechart/configuration.ts";
import { isMatched } from "../../statechart/match-events.ts";
import { type Step, step } from "../../statechart/step.ts";
import { type Send, sendsOf } from "../behavior.ts";
import { quotePart, type SystemPart } from "../system-part.ts";
import type { Arrival, Wiring } from "../wiring.ts";
import type { Member, Members } from "./members.ts";
import type { Answer, Choose, Question } from "./run.ts";

/** One thing that a step has still to do: offer an event, let an item arrive, or decide what is sent next. */
export interface Task {
  handler: Handler | undefined;
  arrival: Arrival | undefined;
  /** `fields` are those that the plan may read. */
  later: { fields: readonly number[]; plan(choose: Choose): Task[] } | undefined;
}

/** One member's way of dealing with one event. */
export interface Handler {
  member: Member;
  event: string;
  isItem: boolean;
  zones: readonly number[];
  /** The fields of those zones, which it may change, and then those that it only reads. */
  fields: Int32Array;
  known: Branch;
}

/** What the engine did. */
export interface Reaction extends Pick<Step, "outcome" | "isEndless"> {
  /** The new values of the handler's zones. */
  values: number[];
  effect: string;
  /** Empty unless `keepsAll` is set, since a search remembers many reactions and shows none. */
  transitions: readonly ChartTransition[];
  tasks: Task[];
}

/** A tree of reactions. It branches on the values of a handler's fields, and then on the guards that were asked. */
class Branch {
  next: (Branch | undefined)[] = [];
  question: Question | undefined = undefined;
  reaction: Reaction | undefined = undefined;
}

export interface ReactionOptions {
  /** Items that no member takes get a task too, so that they can be shown. */
  keepsAll?: boolean;
  /** Is told of each step of the engine. A step that has been taken before may be remembered instead. */
  observe?(member: Member, taken: Step, offered?: { handler: Handler; before: Configuration }): void;
}

/** Past this, all reactions are forgotten. It keeps their memory near 50 MB. */
const MOST_BRANCHES = 150_000;
const NO_TRANSITIONS: readonly ChartTransition[] = [];

/** Has the engine work out each reaction once, and remembers it for every configuration in which it applies. */
export class Reactions {
  /** What has made the results uncertain so far, in sentences. */
  readonly doubts = new Set<string>();
  readonly #members: Members;
  readonly #wiring: Wiring;
  readonly #options: ReactionOptions;
  readonly #handlers = new Map<string, Handler>();
  #branches = 0;

  constructor(members: Members, wiring: Wiring, options: ReactionOptions) {
    this.#members = members;
    this.#wiring = wiring;
    this.#options = options;
  }

  /** The handler's reaction in the members' present configuration. */
  of(handler: Handler, choose: Choose): Reaction {
    const { values } = this.#members;
    const { fields } = handler;
    let branch: Branch | undefined = handler.known;
    for (let index = 0; branch !== undefined && index < fields.length; index++)
      branch = branch.next[values[fields[index] as number] as number];
    while (branch?.question !== undefined) branch = branch.next[choose(branch.question) ? 1 : 0];
    return branch?.reaction ?? this.#learn(handler, choose);
  }

  offering(part: SystemPart, event: string): Task[] {
    return [{ handler: this.#handlerFor(part, event, false), arrival: undefined, later: undefined }];
  }

  delivering(arrivals: readonly Arrival[]): Task[] {
    const kept = this.#options.keepsAll ? arrivals : arrivalsAt(arrivals, this.#members);
    return kept.map((arrival) => {
      return {
        handler: arrival.taker && this.#handlerFor(arrival.taker, arrival.kind, true),
        arrival,
        later: undefined,
      };
    });
  }

  /** What follows from the actions that a member has run. */
  sentBy(member: Member, actions: readonly FlowNode[], choose: Choose): Task[] {
    return actions.flatMap((node) => {
      const unknown = node.action?.unknown_sends;
      if (unknown !== undefined) this.#doubt(member, node, `may send more than is known: ${unknown}`);
      return node.action?.emits ? this.#plan(member, node, 0, new Map(), choose) : [];
    });
  }

  #handlerFor(part: SystemPart, event: string, isItem: boolean): Handler | undefined {
    const member = this.#members.get(part);
    if (!member) return undefined;
    const key = `${member.first} ${isItem} ${event}`;
    if (!this.#handlers.has(key)) {
      const zones = member.zones.touchedBy(event);
      const fields = Int32Array.from(new Set([...zones.map((zone) => member.first + zone), ...member.reads]));
      this.#handlers.set(key, { member, event, isItem, zones, fields, known: new Branch() });
    }
    return this.#handlers.get(key);
  }

  #learn(handler: Handler, choose: Choose): Reaction {
    const { member, event, zones, fields } = handler;
    const answers: Answer[] = [];
    const ask: Choose = (question) => {
      const value = choose(question);
      answers.push([question, value]);
      return value;
    };
    const before = this.#members.configurationOf(member);
    const taken = step(member.chart, before, event, guardsFor(member, ask));
    const reaction: Reaction = {
      outcome: taken.outcome,
      isEndless: taken.isEndless,
      values: member.zones.encode(taken.configuration, zones),
      effect: taken.transitions.flatMap(({ effects }) => effects.map(shownName)).join(", "),
      transitions: this.#options.keepsAll ? taken.transitions : NO_TRANSITIONS,
      tasks: this.sentBy(member, taken.actions, ask),
    };
    this.#options.observe?.(member, taken, { handler, before });

    if (this.#branches > MOST_BRANCHES) {
      for (const each of this.#handlers.values()) each.known = new Branch();
      this.#branches = 0;
    }
    let branch = handler.known;
    for (const field of fields) branch = this.#grow(branch, this.#members.values[field] as number);
    for (const [question, value] of answers) {
      branch.question = question;
      branch = this.#grow(branch, Number(value));
    }
    branch.reaction = reaction;
    this.#branches += reaction.tasks.length;
    return reaction;
  }

  #grow(branch: Branch, value: number): Branch {
    if (!branch.next[value]) this.#branches++;
    branch.next[value] ??= new Branch();
    return branch.next[value];
  }

  /** A computed guard is read when the first send that has it is due, so it sees what the earlier ones have done. */
  #plan(member: Member, action: FlowNode, first: number, read: ReadonlyMap<string, boolean>, choose: Choose): Task[] {
    const { part, chart } = member;
    const holds = guardsFor(member, choose);
    const tasks: Task[][] = [];
    const sends = sendsOf(action);
    for (let index = first; index < sends.length; index++) {
      const { emission, guards } = sends[index] as Send;
      const unread = guards.map(([name]) => name).filter((name) => chart.computed.has(name) && !read.has(name));
      if (unread.length > 0) {
        const rest = later([member], (chooseThen) => {
          const { active } = this.#members.configurationOf(member);
          const now = unread.map((name) => [name, chart.computed.get(name)?.(active) ?? true] as const);
          return this.#plan(member, action, index, new Map([...read, ...now]), chooseThen);
        });
        return [...tasks.flat(), rest];
      }
      const deliveries = this.delivering(this.#wiring.routeOf(part, emission));
      const isSent = (): boolean => guards.every(([name, value]) => (read.get(name) ?? holds(name, true)) === value);
      if (deliveries.length === 0 || !isSent()) continue;
      tasks.push(deliveries);
      if (emission.maybe && action.action?.repeats)
        tasks.push([this.#checkRepeat(member, action, sends.slice(0, index + 1))]);
    }
    return tasks.flat();
  }

  /** A loop is run once. That covers every count of rounds if, after each send, no receiver would take it or an earlier one. */
  #checkRepeat(member: Member, action: FlowNode, sends: readonly Send[]): Task {
    const arrivals = sends.flatMap(({ emission }) =>
      emission.maybe ? this.#wiring.routeOf(member.part, emission) : [],
    );
    const handlers = this.delivering(arrivals).flatMap(({ handler }) => handler ?? []);
    return later(
      handlers.map((handler) => handler.member),
      () => {
        for (const { member: receiver, event } of handlers) {
          if (
            this.#members
              .configurationOf(receiver)
              .active.some(({ on }) => isMatched(on, event, receiver.part.type.semantics))
          )
            this.#doubt(member, action, `can send ${quote(event)} more than once, and only once was tried`);
        }
        return [];
      },
    );
  }

  #doubt({ part }: Member, { name }: FlowNode, says: string): void {
    this.doubts.add(`The action ${quote(name)} of ${quotePart(part)} ${says}. List what it sends in \`emits\`.`);
  }
}

const placesByTaker = new WeakMap<readonly Arrival[], Map<SystemPart | undefined, number[]>>();

/** Those that a member takes. One sender can have thousands of receivers, each of which has a search of its own. */
function arrivalsAt(arrivals: readonly Arrival[], members: Members): Arrival[] {
  if (arrivals.length <= members.all.length) return arrivals.filter(({ taker }) => taker && members.get(taker));
  const places = placesByTaker.get(arrivals) ?? groupBy(arrivals.keys(), (place) => arrivals[place]?.taker);
  placesByTaker.set(arrivals, places);
  const own = members.all.flatMap(({ part }) => places.get(part) ?? []);
  return own.sort((a, b) => a - b).map((place) => arrivals[place] as Arrival);
}

/** A task that looks at these members, and at what their computed guards read. */
function later(members: readonly Member[], plan: (choose: Choose) => Task[]): Task {
  const fields = members.flatMap(({ zones, first, reads }) => [...zones.all.map((zone) => first + zone), ...reads]);
  return { handler: undefined, arrival: undefined, later: { fields, plan } };
}

export function guardsFor({ part }: Member, choose: Choose): Guards {
  return (name, assumed, fullName = name) => choose({ part, name, fullName, assumed });
}

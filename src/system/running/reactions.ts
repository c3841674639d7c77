import { quote } from "../../model/diagnostic.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import type { ChartState, ChartTransition } from "../../statechart/chart.ts";
import { type Configuration, configurationKey, hasStopped } from "../../statechart/configuration.ts";
import type { Context, Raised } from "../../statechart/context.ts";
import { type Step, step } from "../../statechart/step.ts";
import { notKnown } from "../causes.ts";
import type { Frame } from "./frame.ts";
import { type Incident, keyOfData, NO_DATA } from "./happening.ts";
import { type Turn, turnsIn } from "./invoked-members.ts";
import { LoopWatch, USUAL_ROUNDS } from "./loop-watch.ts";
import type { MemberCode } from "./member-code.ts";
import type { Monitor } from "./monitor.ts";
import type { Inbox } from "./open-events.ts";
import { startsTimersOnEntry, type TimerTurn, timerTurnsIn } from "./timer-slots.ts";

/** One member's way of dealing with one event. */
export interface Handler extends Inbox {
  code: MemberCode;
  /** All that a step with the event may read or change. */
  zones: readonly number[];
  known: Branch;
}

/** What the engine did, apart from what its code computed. */
export interface Reaction extends Pick<Step, "outcome" | "isCutOff"> {
  /** The new values of the handler's zones. */
  codes: number[];
  transitions: readonly ChartTransition[];
  actions: readonly FlowNode[];
  /** What is to be said of it, if it comes to an item or to a loop. */
  drop: Incident | undefined;
  circle: Incident | undefined;
  doubt: Incident | undefined;
  timers: TimerTurn[] | undefined;
  /** Absent where it neither ends the machine nor starts or cancels another. */
  sequel: { turns: Turn[]; hasEnded: boolean } | undefined;
}

/**
 * A tree of reactions. It branches on the values of a handler's zones, and then on the result of each piece of code
 * that the engine ran. So control flow is remembered, and data is computed anew each time.
 */
export class Branch {
  next: (Branch | undefined)[] = [];
  operation: (() => number) | undefined = undefined;
  /** What the frame has while the operation runs. */
  active: readonly ChartState[] | undefined = undefined;
  moment = 0;
  reaction: Reaction | undefined = undefined;
}

export interface ReactionOptions {
  /** Items that no member takes get a task too, so that they can be shown. */
  keepsAll?: boolean;
  monitor?: Monitor;
  /** Is told of each step of the engine. A step that has been taken before may be remembered instead. */
  observe?(code: MemberCode, taken: Pick<Step, "configuration" | "entered" | "transitions">): void;
}

/** Past this, all reactions are forgotten. It keeps their memory near 50 MB. */
const MOST_BRANCHES = 150_000;

/** Has the engine work out each reaction once, and remembers it for every configuration in which it applies. */
export class Reactions {
  readonly #frame: Frame;
  readonly #options: ReactionOptions;
  readonly #handlers: Handler[] = [];
  /** The results of the operations that the present reaction has run. */
  readonly #results: number[] = [];
  #branches = 0;
  #watch: LoopWatch | undefined;

  constructor(frame: Frame, options: ReactionOptions) {
    this.#frame = frame;
    this.#options = options;
  }

  newHandler(code: MemberCode, event: string): Handler {
    const { member } = code;
    const zones = member.part.code.touchedBy(event);
    const handler = { code, member, event, zones, known: new Branch(), open: undefined };
    this.#handlers.push(handler);
    return handler;
  }

  /** Runs the handler in the present configuration, and writes the machine's new states. */
  react(handler: Handler): Reaction {
    const frame = this.#frame;
    const { slots } = frame;
    const { zones } = handler;
    const { first } = handler.code.member;
    this.#begin();
    let branch: Branch | undefined = handler.known;
    for (let index = 0; index < zones.length; index++) {
      const code = slots.read(first + (zones[index] as number));
      branch = branch?.next[code];
    }
    let done = 0;
    while (branch?.operation !== undefined) {
      frame.active = branch.active;
      frame.moment = branch.moment;
      const result: number = branch.operation();
      this.#results[done++] = result;
      branch = branch.next[result];
    }
    frame.work += done;
    const reaction = branch?.reaction ?? this.#learn(handler, done);
    frame.active = undefined;
    for (let index = 0; index < zones.length; index++)
      slots.write(first + (zones[index] as number), reaction.codes[index] as number);
    return reaction;
  }

  /** Has the engine take a step that is not remembered, such as the start. */
  once(code: MemberCode, take: (context: Context) => Step): Step {
    this.#begin();
    const taken = take(this.#contextFor(code, new Branch(), 0).context);
    this.#frame.active = undefined;
    this.#options.observe?.(code, taken);
    return taken;
  }

  #begin(): void {
    this.#watch = undefined;
    if (this.#frame.raisedData.length > 0) this.#frame.raisedData = [];
  }

  /** The first `done` operations have run already, and must not run twice. */
  #learn(handler: Handler, done: number): Reaction {
    const { code, event, zones } = handler;
    const { member } = code;
    const { slots } = this.#frame;
    let root = handler.known;
    for (const zone of zones) root = this.#grow(root, slots.codes[member.first + zone] as number);
    const before = slots.configurationOf(member);
    const { context, end } = this.#contextFor(code, root, done);
    const taken = step(member.chart, before, event, context);
    const { outcome, isCutOff } = taken;
    const turns = turnsIn(member, before, taken);
    const hasEnded = taken.transitions.length > 0 && hasStopped(member.chart, taken.configuration.active);
    const reaction: Reaction = {
      outcome,
      isCutOff,
      codes:
        isCutOff || taken.configuration === before
          ? zones.map((zone) => slots.codes[member.first + zone] as number)
          : member.zones.encode(taken.configuration, zones),
      transitions: taken.transitions,
      actions: taken.actions,
      drop:
        outcome === "no_match" ? { kind: "drop", part: member.part, item: event, active: before.active } : undefined,
      circle: isCutOff ? circleOf(code, taken) : undefined,
      doubt: doubtIn(code, taken),
      timers: member.timers.length > 0 ? timerTurnsIn(member, before, taken) : undefined,
      sequel: !isCutOff && (hasEnded || turns.length > 0) ? { turns, hasEnded } : undefined,
    };
    end().reaction = reaction;
    this.#options.observe?.(code, taken);
    this.#branches += taken.transitions.length;
    if (this.#branches > MOST_BRANCHES) {
      for (const each of this.#handlers) each.known = new Branch();
      this.#branches = 0;
    }
    return reaction;
  }

  #grow(branch: Branch, value: number): Branch {
    if (!branch.next[value]) this.#branches++;
    branch.next[value] ??= new Branch();
    return branch.next[value];
  }

  /** A context that runs what the engine asks for, and adds it to the tree from `root` on. */
  #contextFor(code: MemberCode, root: Branch, done: number): { context: Context; end(): Branch } {
    const frame = this.#frame;
    let branch = root;
    let operations = 0;
    let moment = 0;
    let places = 0;
    let assignments = 0;
    let microsteps = 0;
    let ownSends = 0;
    const perform = (operation: () => number, active?: readonly ChartState[]): number => {
      const isNew = operations >= done;
      if (isNew) {
        Object.assign(branch, { operation, active, moment });
        frame.active = active;
        frame.moment = moment;
      }
      const result = isNew ? operation() : (this.#results[operations] as number);
      operations++;
      branch = this.#grow(branch, result);
      return result;
    };
    const context: Context = {
      holds: (name, transition, active) =>
        code.answerOf(perform(code.guard(name, transition), code.testsStates ? active() : undefined)),
      run(action, active) {
        const program = code.program(action);
        moment++;
        const result = program ? perform(program, code.testsStates ? active() : undefined) : 0;
        moment++;
        assignments += result & 1;
        return code.raisedBy(result).map((each) => ({ ...each, place: places++ }));
      },
      assignments: () => assignments,
      isOvertaken({ event }) {
        const question = code.overtaking(event);
        if (question) ownSends++;
        return question !== undefined && perform(question) === 1;
      },
      offer({ place }) {
        moment++;
        if (code.readsData) perform(() => takeData(frame, place));
      },
      mustStop: (configuration, waiting, taken) => {
        if (++microsteps <= USUAL_ROUNDS && !code.asksGuards) return false;
        const check = this.#loopCheck(code, configuration, waiting?.() ?? taken, ownSends > 1);
        return perform(waiting ? check : () => endIfPilingUp(frame) || check()) === 1;
      },
    };
    if (startsTimersOnEntry(code.member))
      context.hasEntered = (state) => {
        for (const timer of code.member.timers) if (timer.state === state) perform(() => startTimer(frame, timer));
      };
    return { context, end: () => branch };
  }

  /**
   * A loop through the queue of what a machine sends itself is not known to be endless: an input can come between.
   * A long `queue` is only the count of events taken from it. A loop that takes none goes on whatever waits there.
   */
  #loopCheck(
    { member }: MemberCode,
    configuration: Configuration,
    queue: readonly Raised[] | number,
    isOpen: boolean,
  ): () => number {
    const frame = this.#frame;
    const waiting = typeof queue === "number" ? [] : queue;
    let control: string | undefined;
    const place = (): string => {
      control ??= JSON.stringify([
        member.first,
        configurationKey(configuration),
        typeof queue === "number" ? queue : queue.map(({ event, isSent }) => [event, isSent]),
      ]);
      const data = [frame.data, ...waiting.map((each) => frame.raisedData[each.place ?? -1] ?? NO_DATA)];
      return control + data.map(keyOfData).join();
    };
    return () => {
      this.#watch ??= new LoopWatch(frame, "restless");
      const ending = this.#watch.check(place);
      frame.ending = isOpen && ending === "restless" ? "too-long" : ending;
      return Number(frame.ending !== undefined);
    };
  }
}

/** A loop that asks guards, and raises more events than it takes, has more ways than a search can follow. */
function endIfPilingUp(frame: Frame): number {
  if (frame.hasRepeated && frame.world.hasBeenAt) frame.ending = "too-long";
  return Number(frame.ending !== undefined);
}

function startTimer(frame: Frame, timer: TimerTurn["timer"]): number {
  frame.timers.turn({ timer, starts: true });
  return 0;
}

function takeData(frame: Frame, place = -1): number {
  frame.data = frame.raisedData[place] ?? NO_DATA;
  return 0;
}

export function doubtIn({ member: { part } }: MemberCode, { erratic }: Step): Incident | undefined {
  if (!erratic) return undefined;
  const subject = `The transition from ${quote(erratic.source.name)} to a history state`;
  const at = ["transitions", erratic.written ? part.type.transitions.indexOf(erratic.written.definition) : 0];
  const why = "from inside what it restores, XState can make states active that exclude each other. Target a state";
  return { kind: "doubt", cause: notKnown({ part, subject, at }, why) };
}

/** A step is cut off once it has come round again, so its circle is in the second half of what it has done. */
export function circleOf({ member }: MemberCode, { transitions }: Step): Incident {
  const states = new Set(
    transitions.slice(transitions.length >> 1).flatMap(({ written, source }) => (written ? source : [])),
  );
  return { kind: "circle", part: member.part, states: [...states].sort((a, b) => a.order - b.order) };
}

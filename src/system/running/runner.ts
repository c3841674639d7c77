import { namedEvent, type StateNode } from "../../model/machine.ts";
import { type ChartState, NO_EVENT } from "../../statechart/chart.ts";
import { hasStopped, NOT_STARTED } from "../../statechart/configuration.ts";
import { start, startIn } from "../../statechart/step.ts";
import { NO_VALUE } from "../../statechart/zones.ts";
import type { Cone } from "../cones/cone.ts";
import type { Input } from "../inputs.ts";
import type { System } from "../system.ts";
import { hasMachine, type SystemPart } from "../system-part.ts";
import { type Clock, carriesData, comingOf, type Timer } from "../timers.ts";
import type { Arrival } from "../wiring.ts";
import { arrivalsAt } from "./arrivals-at.ts";
import { compileLateSend, type Stage } from "./compile-program.ts";
import { Failure, Frame, type Task } from "./frame.ts";
import { type Data, type Ending, type Happening, type Incident, keyOfData, NO_DATA, newData } from "./happening.ts";
import { InvokedMembers, turnsIn } from "./invoked-members.ts";
import { LoopWatch, USUAL_ROUNDS } from "./loop-watch.ts";
import { MemberCode } from "./member-code.ts";
import type { Watch } from "./monitor.ts";
import { circleOf, doubtIn, type Handler, type ReactionOptions, Reactions } from "./reactions.ts";
import { initialOf, type Member, Slots } from "./slots.ts";
import { timerTurnsIn } from "./timer-slots.ts";
import { Wakes } from "./wakes.ts";
import type { World } from "./world.ts";

export const MOST_TASKS = 100_000;

/** An input, ready to be offered any number of times. */
export interface Offer {
  /** Absent where it only tests a condition, or tells a monitor that time has passed. */
  input?: Input;
  /** It can be taken only when this has fallen due. */
  clock?: Clock;
  tasks: Task[];
  data: Data;
}

/** Runs a cone's machines together. Simulation, scenarios and searches all take their steps here. */
export class Runner {
  readonly slots: Slots;
  readonly frame: Frame;
  /** The machines that had no state to start in. */
  readonly unstarted = new Set<SystemPart>();
  /** Is called before each task, and after the last. It may end the step, and must itself see to loops of tasks. */
  atPoint: ((task: Task | undefined) => void) | undefined = undefined;
  readonly watch: Watch | undefined;
  /** Tells the monitor that its clock has fallen due. */
  readonly monitorOffer: Offer | undefined;
  readonly #reactions: Reactions;
  /** The tasks that come first in each step. */
  readonly #opening: Task[] = [];
  readonly #invoked: InvokedMembers;
  readonly #wakes: Wakes;
  /** The states in which the parts start, in place of their initial ones. */
  #given: ReadonlyMap<SystemPart, ChartState[]> | undefined;
  readonly #options: ReactionOptions;
  readonly #codes = new Map<Member, MemberCode>();
  readonly #handlers = new Map<string, Handler>();
  readonly #stage: Omit<Stage, "raise">;

  constructor(system: System, cone: Cone, options: ReactionOptions) {
    this.slots = new Slots(cone, options.monitor);
    this.frame = new Frame(this.slots);
    const { monitor } = options;
    const watch = monitor?.attach(this.frame, this.slots.firstOfMonitor);
    this.watch = watch;
    if (watch?.look && monitor?.readsTheWorld) this.#opening.push(this.frame.newTask(watch.look));
    this.monitorOffer = watch?.onClock &&
      monitor?.clock && { clock: monitor.clock, tasks: [this.frame.newTask(watch.onClock)], data: NO_DATA };
    this.#reactions = new Reactions(this.frame, options);
    this.#options = options;
    this.#wakes = new Wakes(system, this.frame, (part) => this.#taskFor(part, NO_EVENT, undefined, true));
    this.#stage = {
      frame: this.frame,
      cone,
      wiring: system.wiring,
      waking: (holder, changer) => this.#wakes.tasksFor(holder, changer),
      delivering: (arrivals) =>
        (options.keepsAll ? arrivals : arrivalsAt(arrivals, this.slots)).map((each) =>
          this.#taskFor(each.target, each.kind, each),
        ),
      offering: (part, event) => [this.#taskFor(part, event)],
      entering: (part, state) => this.#entering(this.slots.memberOf(part) as Member, state),
    };
    this.#invoked = new InvokedMembers(
      this.frame,
      (member) => this.#startMember(member),
      ({ part }, event) => this.#stage.offering(part, event),
    );
  }

  offerOf(input: Input): Offer {
    const { frame } = this;
    const { part, event, arrivals, timer } = input;
    const data = timer && !carriesData(timer) ? NO_DATA : newData([], [], input);
    const tasks = timer?.sending
      ? [frame.newTask(compileLateSend(part, timer.sending, this.#stage))]
      : arrivals
        ? this.#stage.delivering(arrivals)
        : this.#stage.offering(part, event);
    if (!timer) return { input, tasks, data };
    const question = comingOf(timer);
    const asker = question !== undefined && frame.askerOf(part, question);
    function fire(): void {
      frame.timers.fire(timer as Timer);
      if (!asker || frame.ask(asker, true, undefined)) frame.post(tasks, frame.data);
    }
    return { input, clock: timer, tasks: [frame.newTask(fire)], data };
  }

  /** Starts all machines, and then delivers what they have sent. One that is put into given states sends nothing there. */
  start(world: World, given?: ReadonlyMap<SystemPart, ChartState[]>): Ending {
    const { frame, slots } = this;
    slots.codes.fill(NO_VALUE).fill(0, slots.firstOfClocks);
    for (const slot of slots.variables) slots.codes[slot.index] = slot.codeOf(initialOf(slot.holder));
    frame.begin(world, true);
    frame.starts = [];
    this.#given = given;
    const sent = new Map<Member, [Task, Data][]>();
    // The others start all the same, as they do in a search that leaves this one out.
    let failed: { ending: Ending; incident?: Incident } | undefined;
    const startAll = (): void => {
      for (const member of this.#wakes.inOrderOfStart(slots.members)) {
        if (this.#invoked.has(member)) {
          slots.codes.set(member.zones.encode(NOT_STARTED, member.zones.all), member.first);
          continue;
        }
        frame.task++;
        const ending = this.#attempt(() => this.#startMember(member));
        const posted = frame.takePosted();
        if (ending === undefined) sent.set(member, posted);
        else failed ??= { ending, incident: frame.incidents?.at(-1) };
        frame.ending = undefined;
      }
      this.#given = undefined;
      slots.logged = 0;
      for (const [task, data] of slots.members.flatMap((member) => sent.get(member) ?? [])) frame.post([task], data);
    };
    frame.post([frame.newTask(startAll)], frame.data);
    const ending = this.#finish();
    if (ending === "done") this.watch?.look?.();
    if (!failed || ending !== "done") return ending;
    if (failed.incident) frame.note(failed.incident);
    slots.logged = 0;
    return failed.ending;
  }

  /** In place of the start: goes on from where a runner of the whole system stands. The timers that run there start afresh. */
  resume(world: World, whole: Runner): Ending {
    const { frame, slots } = this;
    const { codes } = whole.slots;
    slots.codes.fill(0);
    frame.begin(world, true);
    frame.starts = [];
    for (const { part, zones, first } of slots.members) {
      const standing = whole.slots.configurationOf(whole.slots.memberOf(part) as Member);
      slots.codes.set(zones.encode(standing, zones.all), first);
      if (whole.unstarted.has(part)) this.unstarted.add(part);
    }
    for (const slot of slots.variables) {
      const own = whole.slots.slotOf(slot.holder);
      slots.codes[slot.index] = slot.codeOf(own ? whole.slots.valueIn(own) : initialOf(slot.holder));
    }
    for (const { timers } of slots.members)
      for (const timer of timers)
        if (codes[whole.slots.slotOfClock(timer) as number]) frame.timers.turn({ timer, starts: true });
    slots.logged = 0;
    return "done";
  }

  /** One step. Each item is delivered, with all that follows from it, before the next. `slots.undo` takes it back. */
  run({ input, tasks, data }: Offer, world: World): Ending {
    const watch = input && this.watch;
    this.frame.begin(world);
    if (watch) this.frame.post(this.#opening, NO_DATA);
    this.frame.post(tasks, data);
    const ending = this.#finish();
    if (watch && ending === "done") watch.look?.();
    return ending;
  }

  /** The step in which the world only sets variables. Nothing unless a monitor sees that. */
  get idleOffer(): Offer | undefined {
    return this.#opening.length > 0 ? { tasks: this.#opening, data: NO_DATA } : undefined;
  }

  #finish(): Ending {
    return this.#attempt(this.#doAll) ?? "done";
  }

  readonly #doAll = (): void => {
    const ending = this.#doTasks();
    if (ending !== "done") this.frame.ending = ending;
  };

  /** tg-model takes nothing back but the states of the parts whose effects were running. */
  #perform(task: Task): void {
    const { frame } = this;
    try {
      task.perform();
    } catch (thrown) {
      if (!(thrown instanceof Failure) || thrown.cause.part.machine.semantics !== "tg-model") throw thrown;
      frame.active = undefined;
      if (!frame.unwind(thrown.cause)) frame.note({ kind: "raise", cause: thrown.cause });
    }
  }

  /** Says how the work has ended, unless it has come to its end. */
  #attempt(work: () => void): Ending | undefined {
    try {
      work();
      return this.frame.ending;
    } catch (thrown) {
      if (!(thrown instanceof Failure)) throw thrown;
      this.frame.active = undefined;
      this.frame.note({ kind: "raise", cause: thrown.cause });
      return "raised";
    }
  }

  #doTasks(): Ending {
    const { frame } = this;
    let watch: LoopWatch | undefined;
    for (let done = 0; done < MOST_TASKS; done++) {
      const task = frame.nextTask();
      this.atPoint?.(task);
      if (task === undefined) return frame.ending ?? "done";
      if (this.atPoint === undefined && (done > USUAL_ROUNDS || frame.hasRepeated)) {
        watch ??= new LoopWatch(frame, "endless");
        frame.ending = watch.check(() => task.id + keyOfData(frame.data));
      }
      if (frame.ending === undefined) this.#perform(task);
      if (frame.ending !== undefined) return frame.ending;
    }
    return "too-long";
  }

  #startMember(member: Member): void {
    const { frame, slots } = this;
    const { part, chart, zones, first } = member;
    const code = this.#codeOf(member);
    const states = this.#given?.get(part);
    for (const timer of member.timers) if (timer.isPeriodic) frame.timers.turn({ timer, starts: true });
    const taken = this.#reactions.once(code, (context) =>
      states ? startIn(chart, states, context, () => frame.takePosted()) : start(chart, context),
    );
    const started = states && slots.slotOf(part.started);
    if (started) slots.codes[started.index] = started.codeOf(true);
    if (frame.isStarting) frame.starts.push({ part, transitions: taken.transitions });
    if (taken.configuration.active.length === 0) this.unstarted.add(part);
    const doubt = doubtIn(code, taken);
    if (doubt) frame.note(doubt);
    if (taken.isCutOff) {
      frame.ending ??= "too-long";
      frame.note(circleOf(code, taken));
    }
    for (const [zone, value] of zones.encode(taken.configuration, zones.all).entries())
      slots.write(first + zone, value);
    if (taken.isCutOff) return;
    for (const turn of timerTurnsIn(member, NOT_STARTED, taken)) frame.timers.turn(turn);
    this.#invoked.follow(member, turnsIn(member, NOT_STARTED, taken), hasStopped(chart, taken.configuration.active));
  }

  #entering(member: Member, node: StateNode): () => void {
    const { chart, zones, first } = member;
    const entered = [chart.stateOf(node)];
    const configuration = { ...NOT_STARTED, active: entered };
    const [code] = zones.encode(configuration, zones.all);
    const started = this.slots.slotOf(member.part.started);
    let isObserved = false;
    return () => {
      if (started) this.slots.write(started.index, started.codeOf(true));
      for (const timer of member.timers)
        if (timer.state) this.frame.timers.turn({ timer, starts: timer.state === entered[0] });
      this.slots.write(first, code as number);
      if (!isObserved) this.#options.observe?.(this.#codeOf(member), { configuration, entered, transitions: [] });
      isObserved = true;
    };
  }

  #codeOf(member: Member): MemberCode {
    const code = this.#codes.get(member) ?? new MemberCode(member, this.#stage);
    this.#codes.set(member, code);
    return code;
  }

  #handlerFor(member: Member, event: string): Handler {
    const key = `${member.first} ${event}`;
    const handler = this.#handlers.get(key) ?? this.#reactions.newHandler(this.#codeOf(member), event);
    this.#handlers.set(key, handler);
    return handler;
  }

  #taskFor(part: SystemPart | undefined, event: string, arrival?: Arrival, isWake = false): Task {
    const { frame, slots } = this;
    const member = part && slots.memberOf(part);
    const taker = arrival && !arrival.taker ? undefined : member;
    const started = part && hasMachine(part) ? slots.slotOf(part.started) : undefined;
    // In SCXML and XState, a timeout that comes when nothing waits for it any more is usual.
    const isExpected = arrival !== undefined && !(arrival.source === part && taker?.chart.semantics.queuesOwnSends);
    const isCall = taker?.machine.semantics === "tg-model";
    const onFired = taker && this.watch?.onEvent?.(taker.part, namedEvent(taker.machine, event));
    const wakeOthers = taker && this.#wakes.afterReading(taker.part);
    let handler: Handler | undefined;
    const active = (): readonly ChartState[] => (member ? slots.configurationOf(member).active : []);
    return frame.newTask(() => {
      const happening = frame.trace && this.#record(part, event, arrival, active());
      if (started) slots.write(started.index, started.codeOf(true));
      if (!taker) return;
      handler ??= this.#handlerFor(taker, event);
      const { data } = frame;
      if (isCall) {
        // An event that is offered directly finds the payload of an item that the part is still handling.
        const staged = arrival?.sourcePort === "" && data.names.length === 0 ? handler.open?.data : undefined;
        frame.openEvents.open(handler, staged ?? data, frame.waiting, happening);
      }
      const reaction = this.#reactions.react(handler);
      const { outcome, isCutOff, transitions, actions, drop, circle, doubt, timers, sequel } = reaction;
      data.reply?.(outcome);
      if (timers !== undefined) for (const turn of timers) frame.timers.turn(turn);
      if (onFired !== undefined && outcome === "fired") onFired();
      if (drop !== undefined && isExpected) frame.note(drop);
      if (doubt !== undefined) frame.note(doubt);
      if (circle !== undefined) frame.note(circle);
      if (isCutOff) frame.ending ??= "too-long";
      if (happening) Object.assign(happening, { outcome, transitions, actions, to: active() });
      // A machine that was woken for nothing has no place in the story, and wakes nobody in turn.
      const isIdle = isWake && transitions.length === 0 && !isCutOff;
      if (isIdle && happening) frame.trace?.pop();
      if (wakeOthers !== undefined && !isIdle) wakeOthers();
      if (sequel !== undefined) this.#invoked.follow(taker, sequel.turns, sequel.hasEnded);
    });
  }

  #record(
    part: SystemPart | undefined,
    event: string,
    arrival: Arrival | undefined,
    from: readonly ChartState[],
  ): Happening {
    const { frame } = this;
    const { data, waiting } = frame;
    frame.happening = {
      part,
      event,
      arrival,
      data,
      outcome: "no_match",
      from,
      to: from,
      transitions: [],
      actions: [],
      changes: new Map(),
      depth: frame.unfinished.length,
    };
    frame.unfinished.push(waiting);
    frame.trace?.push(frame.happening);
    return frame.happening;
  }
}

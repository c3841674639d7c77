import type { Arguments, Later, Name, Statement } from "../../../model/code/tree.ts";
import { byConstants, withConstantData } from "../../ecmascript/by-constants.ts";
import { type Meaning, unknown } from "../../ecmascript/meaning.ts";
import { branch, statementsFor } from "../../ecmascript/slots.ts";
import { cancelAny } from "../../statechart/delays.ts";
import { AFTER } from "../event-names.ts";
import { resolveDelay, slotsIn, timeOf } from "./delays.ts";
import { CREATORS, creatorOf } from "./globals.ts";
import type { Holder } from "./holder.ts";
import { judge } from "./judge.ts";
import { expose, isNothingThere } from "./objects.ts";
import { isTrue } from "./operate.ts";
import { NOT_AN_OBJECT, type Reading } from "./reading.ts";
import { Snapshot } from "./snapshot.ts";
import { storeMembers, update } from "./store.ts";
import {
  type Callable,
  callable,
  type End,
  made,
  mapEnds,
  NOTHING,
  textOf,
  truthOf,
  UNDEFINED,
  type Value,
  whenEnd,
} from "./values.ts";

const NO_FUNCTION = "JSON does not hold its function. Check the module that makes the machine";

/** Turns an action into statements. Its methods add them to the flow, and give an exception where the code throws one. */
export class Performer {
  /** It has come to an `assign` that runs in any case. XState then has a new snapshot, whatever that sets. */
  assigns = false;
  readonly #reading: Reading;
  readonly #copies = new Set<string>();
  readonly #self: Callable;

  constructor(reading: Reading) {
    this.#reading = reading;
    const handOver = (cause: string): void => {
      if (!reading.flow.isLater) this.#anything(cause);
    };
    const send = callable(([event = UNDEFINED]) => mapEnds(this.#give("send", event), () => UNDEFINED), {
      expose: handOver,
    });
    this.#self = callable(() => UNDEFINED, { expose: handOver, member: (key) => (key === "send" ? send : undefined) });
  }

  /** A function, a name, `{type, params}`, one of XState's own, or in version 4 a list of those. */
  perform(action: Value, params: Value = UNDEFINED): Value {
    const reading = this.#reading;
    const { flow } = reading;
    return reading.nested(() =>
      flow.each(action, (end) => {
        const snapshot = new Snapshot();
        const [, statements] = flow.apart(() => {
          const result = this.#performOne(end, snapshot, params);
          if (flow.looseBy === undefined) flow.add(...statementsFor(result as Meaning, () => []));
        });
        flow.add(...snapshot.keptFor(flow, statements, (holder) => this.#nameCopy(holder)));
        return UNDEFINED;
      }),
    );
  }

  #performOne(action: End, snapshot: Snapshot, params: Value): Value {
    const reading = this.#reading;
    if (isNothingThere(action)) return NOTHING;
    if (action.sort === "function") return this.#resolve(action, snapshot, params);
    if (action.sort === "made" && action.items && !action.base) {
      for (const item of action.items) this.perform(item);
      return NOTHING;
    }
    const type = textOf(action.sort === "made" ? reading.get(action, "type") : action);
    if (type === undefined) return this.#anything(action.sort === "unknown" ? action.cause : NOT_AN_OBJECT);
    const implementation = reading.implementation("actions", type);
    if (implementation)
      return this.perform(implementation, action.sort === "made" ? reading.paramsOf(action, snapshot) : UNDEFINED);
    return type.startsWith("xstate.") ? this.#performOwn(type, action, snapshot, params) : NOTHING;
  }

  #performOwn(type: string, action: End, snapshot: Snapshot, params: Value): Value {
    const reading = this.#reading;
    const { flow, around } = reading;
    const get = (key: string): Value => (action.sort === "made" && action.members.get(key)) || unknown(NO_FUNCTION);
    const resolved = (value: Value): Value => this.#resolve(value, snapshot, params);
    const option = (key: string): Value => {
      const options = reading.get(action, "options");
      return flow.each(options, (end) => reading.get(isNothingThere(end) ? action : end, key));
    };
    const eachConstant = (value: Value, next: (end: End) => Value): Value =>
      flow.each(value, (end) => flow.each("expression" in end ? byConstants(end, slotsIn(around.context)) : end, next));
    const giving = (op: "raise" | "send"): Value =>
      eachConstant(resolveDelay(reading, option("delay"), resolved), (delay) => {
        const event = resolved(get("event"));
        if (isNothingThere(delay)) return this.#give(op, event);
        return eachConstant(option("id"), (given) => {
          const time = timeOf(delay);
          const id = given.sort === "constant" && !isNothingThere(given) ? String(given.value) : undefined;
          const isKnown = time !== undefined && (id !== undefined || isNothingThere(given));
          return this.#give("send", event, isKnown ? { delay: time, id: id ?? this.#usualId(event) } : "untimed");
        });
      });

    switch (type) {
      case "xstate.assign": {
        this.assigns ||= flow.way === true && flow.looseBy === undefined && !flow.isLater;
        const changes = flow.each(get("assignment"), (end) => {
          if (end.sort !== "made") return resolved(end);
          return { ...end, members: new Map(Array.from(end.members, ([key, value]) => [key, resolved(value)])) };
        });
        return update(flow, around.context, changes, snapshot, "`assign` takes its keys from data. Name each key");
      }
      case "xstate.raise":
        return giving("raise");
      case "xstate.send":
      case "xstate.sendTo":
        return flow.each(resolved(type === "xstate.send" ? option("to") : get("to")), (to) => {
          if (textOf(to) === "#_internal" && around.isOfVersion4) return giving("raise");
          if (to === this.#self || isNothingThere(to) || textOf(to) === "#_internal") return giving("send");
          around.addressees.add(textOf(to)?.replace(/^#_/, ""));
          return NOTHING;
        });
      case "xstate.cancel":
        return eachConstant(resolved(get("sendId")), (id) => this.#cancel(id));
      case "xstate.stopChild":
        around.addressees.add(textOf(get("actorRef")));
        return NOTHING;
      case "xstate.sendParent":
        around.addressees.add("parent");
        return NOTHING;
      case "xstate.forwardTo":
      case "xstate.stop":
        around.addressees.add(undefined);
        return NOTHING;
      case "xstate.enqueueActions":
        return flow.each(get("collect"), (end) => this.#collect(end, snapshot, params));
      case "xstate.pure":
        return this.perform(resolved(get("get")));
      case "xstate.choose":
        return flow.each(get("conds"), (end) =>
          end.sort === "made" && end.items ? this.#firstOf(end.items, snapshot) : this.#anything(NO_FUNCTION),
        );
      default:
        if (type === "xstate.spawnChild") around.habits.add("spawns");
        return NOTHING;
    }
  }

  #resolve(value: Value, snapshot: Snapshot, params: Value, more?: Record<string, Value>): Value {
    const others = { self: this.#self, spawn: this.#reading.spawn, system: made({}, unknown(NOT_AN_OBJECT)) };
    return this.#reading.resolve(value, snapshot, params, { ...others, ...more });
  }

  #collect(collect: End, snapshot: Snapshot, params: Value): Value {
    if (collect.sort !== "function") return this.#anything(collect.sort === "unknown" ? collect.cause : NO_FUNCTION);
    const handOver = (cause: string): void => void this.#anything(cause);
    const enqueuing = (make: Callable["call"]): Callable =>
      callable((given, cause) => this.perform(make(given, cause)), { expose: handOver });
    const enqueue: Callable = {
      ...enqueuing(([action = UNDEFINED]) => action),
      member: (key) =>
        Object.hasOwn(CREATORS, key) ? enqueuing(creatorOf(key as keyof typeof CREATORS).call) : undefined,
    };
    const check = callable(([guard = UNDEFINED]) => judge(this.#reading, guard, snapshot));
    return this.#resolve(collect, snapshot, params, { enqueue, check });
  }

  /** Version 4's `choose`. */
  #firstOf([first, ...others]: readonly Value[], snapshot: Snapshot): Value {
    const reading = this.#reading;
    if (!first) return NOTHING;
    return reading.flow.each(first, (end) => {
      const cond = reading.get(end, "cond");
      const holds = cond === UNDEFINED || whenEnd(isTrue(reading.flow, judge(reading, cond, snapshot)), truthOf);
      return reading.flow.choose(
        holds,
        () => this.perform(reading.get(end, "actions")),
        () => this.#firstOf(others, snapshot),
      );
    });
  }

  /** In version 4, a send without an `id` goes by its event. */
  #usualId(event: Value): string | undefined {
    if (!this.#reading.around.isOfVersion4) return undefined;
    return textOf(event.sort === "made" ? event.members.get("type") : event);
  }

  #cancel(given: End): Value {
    const { flow, around } = this.#reading;
    if (flow.isLater || isNothingThere(given)) return NOTHING;
    const id = given.sort === "constant" ? String(given.value) : undefined;
    if (id?.startsWith(AFTER)) return this.#anything("it cancels the timer of an `after`. Use a delayed `raise`");
    const cause = flow.looseBy ?? "only a run can tell which event it cancels. Write the id out";
    if (id && flow.looseBy === undefined) flow.add({ op: "cancel", id });
    else flow.add(...cancelAny(id === undefined ? around.delayed.ids : id ? [id] : [], cause));
    return NOTHING;
  }

  /** Raises an event, or sends it to the machine itself. One whose delay is not known comes as an opaque input does. */
  #give(op: "raise" | "send", event: Value, later?: Later | "untimed"): Value {
    const reading = this.#reading;
    const { flow } = reading;
    if (flow.isLater) return NOTHING;
    if (flow.looseBy !== undefined) return this.#anything(flow.looseBy);
    return flow.each(event, (object) =>
      flow.each(object.sort === "constant" ? object : reading.get(object, "type"), (type) => {
        const name = textOf(type);
        if (!name?.isWellFormed() || name === "")
          return this.#anything(type.sort === "unknown" ? type.cause : "the event's `type` is computed. Write it out");
        const { delayed, context } = reading.around;
        if (later) delayed[later === "untimed" ? later : "timed"].add(name);
        if (later === "untimed") return NOTHING;
        if (later?.id) delayed.ids.add(later.id);
        const data = object.sort === "made" ? { ...object, members: new Map(object.members) } : made({});
        data.members.delete("type");
        const holder = reading.around.events.holderOf(name);
        const [result, assignments] = flow.apart(() => storeMembers(flow, holder, data, UNDEFINED));
        const statement = (fields: Arguments): Statement[] => {
          if (op === "raise") return [{ op, event: name, data: fields }];
          const send = { op, kind: name, data: fields, part: [], isDirect: true };
          return later ? withConstantData({ ...send, later }, slotsIn(context)) : [send];
        };
        flow.add(...this.#withData(assignments, [], statement));
        return result;
      }),
    );
  }

  /** For each way through these assignments to an event's fields, the statement that gives it with that data. */
  #withData(assignments: readonly Statement[], before: Arguments, give: (data: Arguments) => Statement[]): Statement[] {
    const data = [...before];
    for (const [index, statement] of assignments.entries()) {
      this.#reading.flow.spend();
      if (statement.op === "if") {
        const rest = assignments.slice(index + 1);
        const [then = [], otherwise] = [statement.then, statement.otherwise].map((block) =>
          this.#withData([...block, ...rest], data, give),
        );
        return branch(statement.condition, then, otherwise);
      }
      if (statement.op === "assign" && !(statement.value.op === "literal" && statement.value.value === null))
        data.push([(statement.target as Name).names.slice(1).join("."), statement.value]);
    }
    return give(data);
  }

  /** Code that may assign, raise and send anything. */
  #anything(cause: string): Value {
    const { flow, around } = this.#reading;
    // The statement says so itself, but each variable must learn that it can be opaque.
    flow.apart(() => expose(flow, { sort: "stored", holder: around.context, snapshot: new Snapshot() }, cause));
    flow.add({ op: "opaque", cause });
    return NOTHING;
  }

  #nameCopy({ leaf }: Holder): string {
    const { members } = this.#reading.around.context;
    let name = `old_${leaf.names.join("_")}`;
    while (this.#copies.has(name) || members.has(name)) name += "_";
    this.#copies.add(name);
    return name;
  }
}

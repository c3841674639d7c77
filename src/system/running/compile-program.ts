import { isNull } from "../../model/code/kinds.ts";
import { printExpression } from "../../model/code/print.ts";
import type { Arguments, Expression, Statement, VariableLeaf } from "../../model/code/tree.ts";
import { quote } from "../../model/diagnostic.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import type { StateNode } from "../../model/machine.ts";
import { shownName } from "../../model/namespace.ts";
import { type Bounds, declaredKind, isInBounds, kindOfValue, showBounds, showValue } from "../../model/values.ts";
import type { Raised } from "../../statechart/context.ts";
import { type Origin, Unknown } from "../causes.ts";
import { messageOf, outcomesOf } from "../cones/code-sites.ts";
import type { Cone } from "../cones/cone.ts";
import { fieldsOf } from "../inputs.ts";
import { type Holder, keyOf, quotePart, type SystemPart, type VariableHolder } from "../system-part.ts";
import { type Timer, timersOf } from "../timers.ts";
import type { Arrival, Wiring } from "../wiring.ts";
import {
  type Compute,
  compileExpression,
  compileTruth,
  failure,
  OPERAND_FAILS,
  type Surroundings,
  wrongKind,
} from "./compile-expression.ts";
import { Failure, type Frame, type Task } from "./frame.ts";
import { type Data, NO_DATA, newData } from "./happening.ts";
import type { Held } from "./slots.ts";

/** What a program needs of the runner. */
export interface Stage {
  frame: Frame;
  cone: Cone;
  wiring: Wiring;
  delivering(arrivals: readonly Arrival[]): Task[];
  offering(part: SystemPart, event: string): Task[];
  waking(holder: VariableHolder, changer: SystemPart): Task[];
  entering(part: SystemPart, state: StateNode): Run;
  /** Tells the running machine of an event that it has given itself. */
  raise(raised: Raised, data: Data): void;
}

type Run = () => void;

/** An action's statements as one closure. Nothing if none of them has a bearing on the cone. */
export function compileProgram(part: SystemPart, action: FlowNode, stage: Stage): Run | undefined {
  const statements = part.code.programs.get(action)?.filter((each) => stage.cone.runs(part, each));
  return statements?.length
    ? new ProgramCompiler(originOf(part, action), action, stage, false).block(statements)
    : undefined;
}

/** What a `send` with a delay does once that has passed. */
export function compileLateSend(
  part: SystemPart,
  { action, send }: NonNullable<Timer["sending"]>,
  stage: Omit<Stage, "raise">,
): Run {
  return new ProgramCompiler(originOf(part, action), action, { ...stage, raise: () => undefined }, true).message(send);
}

function originOf(part: SystemPart, action: FlowNode): Origin {
  return { part, subject: `The action ${quote(shownName(action))}`, at: action.at };
}

class ProgramCompiler implements Surroundings {
  readonly frame: Frame;
  readonly origin: Origin;
  readonly #action: FlowNode;
  readonly #stage: Stage;
  /** Each statement is a task of its own, so that what one sends is delivered before the next runs. */
  readonly #isAtRest: boolean;
  readonly #locals = new Map<string, number>();
  /** How many `catch` blocks stand around the statement that is being compiled. */
  #catchDepth = 0;

  constructor(origin: Origin, action: FlowNode, stage: Stage, isAtRest: boolean) {
    this.frame = stage.frame;
    this.origin = origin;
    this.#action = action;
    this.#stage = stage;
    this.#isAtRest = isAtRest;
  }

  local(name: string): Compute {
    const place = this.#placeOf(name);
    return () => this.#localValues()[place] ?? null;
  }

  block(statements: readonly Statement[]): Run {
    const { frame } = this;
    const runs = statements
      .filter((each) => this.#stage.cone.runs(this.origin.part, each))
      .map((each) => this.#statement(each));
    if (this.#isAtRest) {
      const tasks = runs.map((run) => frame.newTask(run));
      return () => frame.post(tasks, frame.data);
    }
    if (runs.length === 1) return runs[0] as Run;
    return () => {
      for (let index = 0; index < runs.length; index++) (runs[index] as Run)();
    };
  }

  #placeOf(name: string): number {
    const place = this.#locals.get(name) ?? this.#locals.size;
    this.#locals.set(name, place);
    return place;
  }

  #localValues(): Held[] {
    return this.#isAtRest ? (this.frame.data.locals as Held[]) : this.frame.locals;
  }

  #statement(statement: Statement): Run {
    const { frame, origin } = this;
    switch (statement.op) {
      case "assign":
        return this.#assignment(statement.target as VariableLeaf, statement.value);
      case "let": {
        const place = this.#placeOf(statement.name);
        const compute = compileExpression(statement.value, this);
        return () => {
          this.#localValues()[place] = compute();
        };
      }
      case "send":
      case "raise":
        return statement.op === "send" && statement.later
          ? this.#turning(({ send }) => send === statement, true)
          : this.message(statement);
      case "cancel":
        return this.#turning(({ send }) => send.later?.id === statement.id, false);
      case "if": {
        const holds = this.#branch(statement.condition);
        const then = this.block(statement.then);
        const otherwise = this.block(statement.otherwise);
        return () => (holds() ? then() : otherwise());
      }
      case "while": {
        const holds = this.#branch(statement.condition);
        const body = this.block(statement.body);
        const round = (): void => {
          if (!holds()) return;
          body();
          frame.post(again, frame.data);
        };
        const again = [frame.newTask(round)];
        return round;
      }
      case "at-rest": {
        const body = new ProgramCompiler(origin, this.#action, this.#stage, true).block(statement.body);
        return () => {
          const { data } = frame;
          frame.data = { ...data, locals: [], happening: frame.happening };
          body();
          frame.data = data;
        };
      }
      case "try":
        return this.#attempt(statement);
      case "enter": {
        const { part, state } = statement.target as Extract<Expression, { op: "state" }>;
        const target = origin.part.below(part);
        return frame.slots.memberOf(target) ? this.#stage.entering(target, state) : () => undefined;
      }
      case "fail": {
        const { message } = statement;
        const caught = message === undefined ? this.local(`catch ${this.#catchDepth}`) : undefined;
        return () => {
          throw caught ? new Failure((caught() as Unknown).cause) : failure(this, `fails with ${quote(message ?? "")}`);
        };
      }
      case "opaque": {
        const does = this.#action.action?.unknown_sends === undefined ? "do" : "send";
        const cause = { ...origin, says: `may ${does} more than is known: ${statement.cause}` };
        return () => frame.note({ kind: "doubt", cause });
      }
    }
  }

  #attempt(statement: Extract<Statement, { op: "try" }>): Run {
    const { frame } = this;
    const body = this.block(statement.body);
    const place = this.#placeOf(`catch ${++this.#catchDepth}`);
    const handler = this.block(statement.handler);
    this.#catchDepth--;
    const end: Task = {
      ...frame.newTask(() => undefined),
      recover: (cause) => {
        this.#localValues()[place] = new Unknown(cause);
        handler();
      },
    };
    return () => {
      body();
      frame.post([end], frame.data);
    };
  }

  /** A step names the branch `ACTION: CONDITION`, where the condition is not known. */
  #branch(condition: Expression): () => boolean {
    const { frame, origin } = this;
    const truth = compileTruth(condition, this);
    return () => {
      const value = truth();
      return typeof value === "boolean"
        ? value
        : frame.ask(frame.askerOf(origin.part, branchName(this.#action, condition)), true, value.cause, true);
    };
  }

  #assignment(target: VariableLeaf, value: Expression): Run {
    const { frame } = this;
    const { slots } = frame;
    const holder = this.origin.part.holderOf(target);
    const slot = this.#stage.cone.holds(holder) ? slots.slotOf(holder) : undefined;
    const compute = compileExpression(value, this);
    const kind = isNull(value) ? undefined : declaredKind(holder.variable);
    const checkBounds = slot && this.#boundsCheck(holder, holder.variable, `sets ${quote(keyOf(holder))} to`);
    const wakes = this.#stage.waking(holder, this.origin.part);
    return () => {
      const result = compute();
      if (kind && !(result instanceof Unknown) && kindOfValue(result) !== kind)
        throw wrongKind(value, result, kind, this);
      if (value.op !== "opaque") frame.assignments++;
      if (!slot) return;
      checkBounds?.(result);
      frame.happening?.changes.set(holder, [frame.happening.changes.get(holder)?.[0] ?? slots.valueIn(slot), result]);
      const code = slot.codeOf(result);
      if (wakes.length > 0 && (code !== slots.read(slot.index) || result instanceof Unknown))
        frame.post(wakes, NO_DATA);
      slots.write(slot.index, code);
    };
  }

  #boundsCheck(holder: Holder, bounds: Bounds | undefined, does: string): ((value: Held) => void) | undefined {
    if (!bounds?.range && !bounds?.values) return undefined;
    const outside = bounds.range
      ? `outside its range, ${showBounds(bounds)}`
      : `none of its values, ${showBounds(bounds)}`;
    return (value) => {
      const { frame, origin } = this;
      const isUnknown = value instanceof Unknown;
      if (
        isUnknown
          ? !frame.ask(frame.askerOf(origin.part, OPERAND_FAILS), false, value.cause, true)
          : isInBounds(bounds, value)
      )
        return;
      this.frame.note({
        kind: "breach",
        holder,
        cause: { ...this.origin, says: `${does} ${isUnknown ? "a value" : showValue(value)}, which is ${outside}` },
      });
    };
  }

  #turning(isMeant: (sending: NonNullable<Timer["sending"]>) => boolean, starts: boolean): Run {
    const turns = timersOf(this.origin.part).flatMap((timer) =>
      timer.sending && isMeant(timer.sending) ? { timer, starts, isByName: !starts } : [],
    );
    return () => {
      for (const turn of turns) this.frame.timers.turn(turn);
    };
  }

  message(statement: Extract<Statement, { op: "send" | "raise" }>): Run {
    const { frame } = this;
    const { part } = this.origin;
    const stage = this.#stage;
    const event = statement.op === "send" ? statement.kind : statement.event;
    const dataOf = this.#data(event, statement.data, messageOf(part, statement, stage.wiring)?.takers ?? []);
    const isItem = statement.op === "send" && part.code.isItem(statement);
    if (!isItem && !this.#isAtRest) {
      const raised = { event, isSent: statement.op === "send" };
      return () => stage.raise(raised, dataOf());
    }
    const tasks = isItem ? stage.delivering(stage.wiring.routeOf(part, statement)) : stage.offering(part, event);
    const isAnswered = statement.op === "send" && part.code.readsOutcome(this.#action);
    // A search has no task for a receiver that never takes the item, and that one has an outcome all the same.
    const outcomes = isAnswered ? outcomesOf(part, statement, stage.wiring) : [];
    if (statement.op === "send" && !statement.isDirect && tasks.length + outcomes.length === 0)
      return () => frame.detail({ kind: "unheard", send: statement, data: dataOf() });
    if (!isAnswered) return () => frame.post(tasks, dataOf());
    const places = outcomes.map(([local]) => this.#placeOf(local));
    const answered = places.filter((_, index) => frame.slots.memberOf(outcomes[index]?.[1] as SystemPart));
    return () => {
      const locals = this.#localValues();
      let replies = 0;
      const reply = (outcome: string): void => {
        const place = answered[replies++];
        if (place !== undefined) locals[place] = outcome;
      };
      const data = dataOf();
      for (const place of places) locals[place] = "no_match";
      frame.post(tasks, { ...data, reply });
    };
  }

  #data(event: string, given: Arguments, takers: readonly SystemPart[]): () => Data {
    const { cone } = this.#stage;
    const needed = given.filter(([, value]) => cone.runs(this.origin.part, value));
    if (needed.length === 0) return () => NO_DATA;
    const names = needed.map(([name]) => name);
    const computes = needed.map(([name, value]): Compute => {
      const compute = compileExpression(value, this);
      const checks = takers.flatMap((taker) => {
        const does = `gives ${quotePart(taker)} the event ${quote(event)} with ${name ? `${quote(name)} set to` : "the value"}`;
        return (
          (cone.holds(taker.field(name)) &&
            this.#boundsCheck(taker.field(name), fieldsOf(taker, event)?.get(name), does)) ||
          []
        );
      });
      return () => {
        const result = compute();
        for (const check of checks) check(result);
        return result;
      };
    });
    return () =>
      newData(
        names,
        computes.map((compute) => compute()),
      );
  }
}

export function branchName(action: FlowNode, condition: Expression): string {
  return `${action.name}: ${printExpression(condition)}`;
}

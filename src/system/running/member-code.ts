import { alwaysAssigns } from "../../model/code/tree.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import type { ChartTransition } from "../../statechart/chart.ts";
import type { Raised } from "../../statechart/context.ts";
import { compileGuard } from "./compile-expression.ts";
import { compileProgram, type Stage } from "./compile-program.ts";
import { Failure } from "./frame.ts";
import { NO_DATA } from "./happening.ts";
import type { Member } from "./slots.ts";

/** Runs a piece of code, and gives a small number that tells the engine all that it needs of the result. */
type Operation = () => number;

const FAILED = 2;

/** How a step names the question whether an input overtakes this event. */
export function overtakingName(event: string): string {
  return `${event} is overtaken`;
}

/** One member's guards and actions, each compiled when it is first needed. */
export class MemberCode {
  readonly member: Member;
  readonly testsStates: boolean;
  readonly readsData: boolean;
  /** Some guard may have to be asked, so a loop may have many ways out. */
  readonly asksGuards: boolean;
  readonly #stage: Stage;
  readonly #failure: Raised | undefined;
  readonly #guards = new Map<ChartTransition, Map<string, Operation>>();
  readonly #programs = new Map<FlowNode, Operation | undefined>();
  /** Each list of events that an action has raised. Twice its place here is the action's result, plus 1 if it assigned. */
  readonly #lists: Raised[][] = [[]];
  readonly #places = new Map<string, number>();
  #raised: Raised[] = [];

  constructor(member: Member, stage: Omit<Stage, "raise">) {
    const { code, type } = member.part;
    const nodes = code.allNodes();
    const { failureEvent } = member.chart.semantics;
    this.member = member;
    this.#failure = failureEvent === undefined ? undefined : { event: failureEvent, isFailure: true };
    this.testsStates = nodes.some((node) => node.op === "state" && node.part.length === 0);
    this.readsData = nodes.some(({ op }) => op === "field");
    this.asksGuards =
      code.mayNotRest &&
      (nodes.length + code.overtakable.size > 0 ||
        member.chart.semantics.isSketch ||
        type.transitions.some(({ guard }) => guard));
    this.#stage = {
      ...stage,
      raise: (raised, data) => {
        this.#raised.push(raised);
        stage.frame.raisedData.push(data);
      },
    };
  }

  /** `answerOf` tells what its result means. */
  guard(name: string, transition: ChartTransition): Operation {
    const guards = this.#guards.get(transition) ?? new Map<string, Operation>();
    let operation = guards.get(name);
    if (!operation) {
      const holds = compileGuard(this.member.part, name, this.#stage.frame, transition);
      operation = this.#catching(
        () => (holds() ? 1 : 0),
        () => FAILED,
      );
      this.#guards.set(transition, guards.set(name, operation));
    }
    return operation;
  }

  /**
   * Asks the world whether an input comes before an event that the machine has sent itself. No queue is kept for later,
   * since all that waits in it can also come as an input.
   */
  overtaking(event: string): Operation | undefined {
    const { part } = this.member;
    const { frame } = this.#stage;
    if (!part.code.overtakable.has(event)) return undefined;
    const asker = frame.askerOf(part, overtakingName(event));
    return () => Number(frame.ask(asker, false, undefined, true));
  }

  answerOf(result: number): boolean | Raised {
    return (result === FAILED && this.#failure) || result === 1;
  }

  /** Nothing for an action that does nothing. `raisedBy` tells what its result means. */
  program(action: FlowNode): Operation | undefined {
    if (!this.#programs.has(action)) {
      const { part, chart } = this.member;
      const run = compileProgram(part, action, this.#stage);
      const whole = run && this.#catching(run, (failure) => this.#stage.raise(failure, NO_DATA));
      const plain = whole && (() => 2 * this.#placeOfRaised(whole));
      this.#programs.set(action, chart.semantics.restsOnceUnchanged ? this.#countingAssignments(action, plain) : plain);
    }
    return this.#programs.get(action);
  }

  raisedBy(result: number): readonly Raised[] {
    return this.#lists[result >> 1] as Raised[];
  }

  /** Where a failure raises an event, it ends only this piece of code, and not the step. */
  #catching<Result>(run: () => Result, instead: (failure: Raised) => Result): () => Result {
    const failure = this.#failure;
    if (!failure) return run;
    return () => {
      try {
        return run();
      } catch (thrown) {
        if (thrown instanceof Failure) return instead(failure);
        throw thrown;
      }
    };
  }

  /** One that always assigns counts even where the value stays as it is, or lies outside the cone. */
  #countingAssignments(action: FlowNode, plain: Operation | undefined): Operation | undefined {
    const { frame } = this.#stage;
    if (action.action?.assigns || alwaysAssigns(this.member.part.code.programs.get(action) ?? []))
      return () => (plain?.() ?? 0) + 1;
    return (
      plain &&
      (() => {
        const { assignments } = frame;
        const { logged } = frame.slots;
        return plain() + Number(frame.assignments > assignments || frame.slots.logged > logged);
      })
    );
  }

  #placeOfRaised(run: () => void): number {
    if (this.#raised.length > 0) this.#raised = [];
    run();
    if (this.#raised.length === 0) return 0;
    const key = JSON.stringify(this.#raised);
    const place = this.#places.get(key) ?? this.#lists.push(this.#raised) - 1;
    this.#places.set(key, place);
    return place;
  }
}

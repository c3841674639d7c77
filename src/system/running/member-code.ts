import type { FlowNode } from "../../model/flow-graph.ts";
import type { ChartTransition } from "../../statechart/chart.ts";
import type { Raised } from "../../statechart/context.ts";
import { compileGuard } from "./compile-expression.ts";
import { compileProgram, type Stage } from "./compile-program.ts";
import type { Member } from "./slots.ts";

/** Runs a piece of code, and gives a small number that tells the engine all that it needs of the result. */
type Operation = () => number;

/** One member's guards and actions, each compiled when it is first needed. */
export class MemberCode {
  readonly member: Member;
  readonly testsStates: boolean;
  readonly readsData: boolean;
  /** Some guard may have to be asked, so a loop may have many ways out. */
  readonly asksGuards: boolean;
  readonly #stage: Stage;
  readonly #guards = new Map<ChartTransition, Map<string, Operation>>();
  readonly #programs = new Map<FlowNode, Operation | undefined>();
  /** Each list of events that an action has raised. Its place here is the action's result. */
  readonly #lists: Raised[][] = [[]];
  readonly #places = new Map<string, number>();
  #raised: Raised[] = [];

  constructor(member: Member, stage: Omit<Stage, "raise">) {
    const { code, type } = member.part;
    const nodes = code.allNodes();
    this.member = member;
    this.testsStates = nodes.some((node) => node.op === "state" && node.part.length === 0);
    this.readsData = nodes.some(({ op }) => op === "field");
    this.asksGuards =
      code.mayNotRest &&
      (nodes.length > 0 || member.chart.semantics.isSketch || type.transitions.some(({ guard }) => guard));
    this.#stage = {
      ...stage,
      raise: (raised, data) => {
        this.#raised.push(raised);
        stage.frame.raisedData.push(data);
      },
    };
  }

  /** Its result is 1 if the guard holds. */
  guard(name: string, transition: ChartTransition): Operation {
    const guards = this.#guards.get(transition) ?? new Map<string, Operation>();
    let operation = guards.get(name);
    if (!operation) {
      const holds = compileGuard(this.member.part, name, this.#stage.frame, transition);
      operation = () => (holds() ? 1 : 0);
      this.#guards.set(transition, guards.set(name, operation));
    }
    return operation;
  }

  /** Nothing for an action that does nothing. `raisedBy` tells what its result means. */
  program(action: FlowNode): Operation | undefined {
    if (!this.#programs.has(action)) {
      const run = compileProgram(this.member.part, action, this.#stage);
      this.#programs.set(action, run && (() => this.#resultOf(run)));
    }
    return this.#programs.get(action);
  }

  raisedBy(result: number): readonly Raised[] {
    return this.#lists[result] as Raised[];
  }

  #resultOf(run: () => void): number {
    if (this.#raised.length > 0) this.#raised = [];
    run();
    if (this.#raised.length === 0) return 0;
    const key = JSON.stringify(this.#raised);
    const place = this.#places.get(key) ?? this.#lists.push(this.#raised) - 1;
    this.#places.set(key, place);
    return place;
  }
}

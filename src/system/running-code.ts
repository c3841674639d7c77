import type { Scope } from "../model/code/bind.ts";
import { bindCode, type PartCode } from "../model/code/bind-code.ts";
import {
  alwaysAssigns,
  type Expression,
  expressionsOf,
  isOutcome,
  nodesOf,
  type Send,
  type Statement,
  statementsIn,
} from "../model/code/tree.ts";
import { leadingToCircles } from "../model/collections.ts";
import type { FlowNode } from "../model/flow-graph.ts";
import type { Guard, Machine, StateNode } from "../model/machine.ts";
import type { ChartTransition } from "../statechart/chart.ts";
import { footprints, unpromptedLinks } from "../statechart/footprints.ts";
import { actionsIn, type Behavior, transitionsIn } from "./behavior.ts";

/** An item that a machine can send, and the events on which it can. `undefined` among those stands for any. */
export interface Sending {
  send: Send;
  events: (string | undefined)[];
}

/** To read fails where nothing was set. */
const MAY_FAIL = ["fail", "/", "%", "sqrt", "variable", "field"];

/** The code that a part's machine can run, and what follows from its read and write sets. */
export class RunningCode {
  readonly bound: PartCode;
  /** The conditions of its transitions' guards. */
  readonly conditions: Expression[];
  /** The names of those guards. */
  readonly guardsOfTransitions: ReadonlySet<string>;
  readonly programs = new Map<FlowNode, Statement[]>();
  readonly sendings: Sending[] = [];
  /** The events that the machine sends itself, and before which an input may come. */
  readonly overtakable = new Set<string>();
  readonly #machine: Machine;
  readonly #behavior: Behavior;
  readonly #raised: string[];
  #mayNotRest?: boolean;
  #allNodes?: Expression[];
  /** The effects of the eventless transitions that lead to no other state. */
  #ofIdleRounds?: Set<FlowNode>;
  #readingOutcomes?: Set<FlowNode>;
  #footprints?: (event: string) => readonly number[];

  constructor(scope: Scope, behavior: Behavior) {
    const { machine, chart } = behavior;
    this.#machine = machine;
    this.#behavior = behavior;
    // The upload has reported the faults. One that a stored model has under today's limits leaves its code opaque.
    this.bound = bindCode(scope, []);
    const transitions = this.bound.conditions.size + this.bound.programs.size > 0 ? [...transitionsIn(chart)] : [];
    this.conditions = [...new Set(transitions.flatMap((each) => this.#conditionsOf(each)))];
    this.guardsOfTransitions = new Set(transitions.flatMap(({ guards }) => guards));

    const actions = this.bound.programs.size > 0 ? [...actionsIn(chart)] : [];
    for (const [action] of actions) {
      const program = this.bound.programs.get(action);
      if (program) this.programs.set(action, program);
    }
    this.#raised = [...transitions, ...this.programs.keys()].flatMap((code) => this.raisedBy(code));
    const own = new Set([...this.#raised, ...chart.states.flatMap(({ doneEvents }) => doneEvents)]);
    for (const [action, triggers] of actions) {
      const events = Array.from(triggers, (event) => (event !== undefined && own.has(event) ? undefined : event));
      for (const send of this.statementsOf(action).filter((each) => each.op === "send")) {
        if (this.isItem(send)) this.sendings.push({ send, events });
        else if (chart.semantics.inputsOvertakeOwnSends && !machine.events.get(send.kind)?.internal)
          this.overtakable.add(send.kind);
      }
    }
  }

  /** False only where each of the machine's steps is sure to come to rest. */
  get mayNotRest(): boolean {
    this.#mayNotRest ??= leadingToCircles(unpromptedLinks(this.#behavior.chart, this.#raised)).size > 0;
    return this.#mayNotRest;
  }

  /** Every zone that a step with this event may read or change. */
  touchedBy(event: string): readonly number[] {
    this.#footprints ??= footprints(this.#behavior.chart, this.#behavior.zones, this);
    return this.#footprints(event);
  }

  /** What the model says of a guard, which an action or else this transition names. Nothing if it is only a name. */
  guardNamed(name: string, transition?: ChartTransition): Guard | undefined {
    return transition?.condition?.name === name ? transition.condition : this.#machine.guards.get(name);
  }

  /** False for what the machine sends to a queue of its own. */
  isItem({ isDirect, part, later }: Send): boolean {
    return later !== undefined || !(isDirect && part.length === 0 && this.#behavior.chart.semantics.queuesOwnSends);
  }

  /** Whether the action may or may not assign, and the machine goes round once more if it does. */
  decidesRest(action: FlowNode): boolean {
    const { chart } = this.#behavior;
    if (!chart.semantics.restsOnceUnchanged) return false;
    this.#ofIdleRounds ??= new Set(
      [...transitionsIn(chart)]
        .filter(({ events, source, targets }) => events.length === 0 && targets.every((each) => each === source))
        .flatMap(({ effects }) => effects),
    );
    return this.#ofIdleRounds.has(action) && !action.action?.assigns && !alwaysAssigns(this.programs.get(action) ?? []);
  }

  conditionOf(guard: Guard | undefined): Expression | undefined {
    return guard && this.bound.conditions.get(guard);
  }

  /** Whether the guard of this name has a condition of which nothing is opaque. */
  isComputed(name: string): boolean {
    const condition = this.conditionOf(
      this.guardNamed(name) ?? this.#machine.transitionGuards.find((guard) => guard.name === name),
    );
    return (
      condition !== undefined &&
      this.#machine.semantics !== "agent" &&
      !nodesOf(condition).some(({ op }) => op === "opaque")
    );
  }

  statementsOf(action: FlowNode): Statement[] {
    return statementsIn(this.programs.get(action) ?? []);
  }

  readsOutcome(action: FlowNode): boolean {
    this.#readingOutcomes ??= new Set(
      [...this.programs.keys()].filter((each) =>
        this.nodesIn(this.statementsOf(each).flatMap(expressionsOf)).some(
          (node) => node.op === "local" && isOutcome(node.name),
        ),
      ),
    );
    return this.#readingOutcomes.has(action);
  }

  /** All the nodes of these expressions, and of the computed guards that they name. */
  nodesIn(expressions: readonly Expression[]): Expression[] {
    return expressions.flatMap(nodesOf).flatMap((node) => {
      const condition = node.op === "guard" && this.conditionOf(this.guardNamed(node.name));
      return condition ? nodesOf(condition) : node;
    });
  }

  /** All that its guards and actions compute. */
  allNodes(): readonly Expression[] {
    this.#allNodes ??= this.nodesIn([
      ...this.conditions,
      ...statementsIn([...this.programs.values()].flat()).flatMap(expressionsOf),
    ]);
    return this.#allNodes;
  }

  testedBy(code: ChartTransition | FlowNode): StateNode[] {
    const expressions = "source" in code ? this.#conditionsOf(code) : this.statementsOf(code).flatMap(expressionsOf);
    return this.nodesIn(expressions).flatMap((node) =>
      node.op === "state" && node.part.length === 0 ? node.state : [],
    );
  }

  /** The events that a transition's guards, or an action, may give the machine. */
  raisedBy(code: ChartTransition | FlowNode): string[] {
    const { failureEvent } = this.#behavior.chart.semantics;
    const statements = "source" in code ? [] : this.statementsOf(code);
    const named = statements.flatMap((each) =>
      each.op === "raise" ? each.event : each.op === "send" && !this.isItem(each) ? each.kind : [],
    );
    if (failureEvent === undefined) return named;
    const nodes = this.nodesIn("source" in code ? this.#conditionsOf(code) : statements.flatMap(expressionsOf));
    return [...statements, ...nodes].some(({ op }) => MAY_FAIL.includes(op)) ? [...named, failureEvent] : named;
  }

  #conditionsOf(transition: ChartTransition): Expression[] {
    return transition.guards.flatMap((name) => this.conditionOf(this.guardNamed(name, transition)) ?? []);
  }
}

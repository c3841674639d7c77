import type { Expression } from "../../model/code/tree.ts";
import { append, required } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import { findRivals, type Machine } from "../../model/machine.ts";
import { shownName } from "../../model/namespace.ts";
import { RequestError } from "../../model/request-error.ts";
import { resolveCheckedType } from "../../model/resolve-type.ts";
import { type Chart, type ChartState, type ChartTransition, isWithin, transitionsOf } from "../../statechart/chart.ts";
import { compile } from "../../statechart/compile.ts";
import type { Semantics } from "../../statechart/semantics.ts";
import type { Losses } from "../losses.ts";
import type { ModelPart } from "../model-part.ts";
import { raisingName } from "./declarations.ts";
import { distinctGuards } from "./distinct-guards.ts";
import { findOtherBehavior, findOtherContent } from "./find-losses.ts";
import { neverTaken } from "./never-taken.ts";
import {
  newState,
  newTransition,
  type PlainAction,
  type PlainState,
  type PlainTransition,
  throughNewState,
} from "./plain-chart.ts";
import { ownStateTests } from "./state-tests.ts";

/** The machines of a part and of those below it, as one. Returns the state that holds its top states. */
export function toPlainChart(top: ModelPart, target: Semantics, losses: Losses): PlainState {
  const withPaths = (part: ModelPart, path: string): [ModelPart, string][] => [
    [part, path],
    ...part.parts.flatMap((child) => withPaths(child, part === top ? child.name : `${path}.${child.name}`)),
  ];
  const parts = withPaths(top, top.name);
  for (const [{ type }, path] of parts) findOtherContent(type, path, losses);
  const machines = parts.filter(([{ type }]) => type.states.length > 0);
  if (machines.length === 0) {
    const message = `${quote(top.name)} has no state machine. Choose a part that has one, or a greater \`depth\`.`;
    throw new RequestError("not-found", message);
  }

  const root = newState(top.name, "state");
  const all = machines.length > 1 ? newState(top.name, "parallel", root) : undefined;
  if (all) {
    root.initial = newTransition([all]);
    losses.add(
      "Several parts are written as regions of one machine, and each gets every event",
      machines.map(([, path]) => path),
    );
  }
  for (const [{ type }, path] of machines) {
    const { machine } = resolveCheckedType(type);
    const chart = compile(machine);
    findOtherBehavior(chart, target, losses);
    losses.add(
      "Transitions that an agent never takes by itself are left out",
      neverTaken(machine, chart).map(({ from, targets }) => `${from.name} to ${(targets[0] ?? from).name}`),
    );
    new Conversion(machine, chart, all ? newState(path, "state", all) : root, losses).convert();
  }
  return root;
}

class Conversion {
  readonly #machine: Machine;
  readonly #chart: Chart;
  readonly #losses: Losses;
  readonly #states: Map<ChartState, PlainState>;
  readonly #guardsOf: (transition: ChartTransition) => string[];
  readonly #endedBy = new Map<string, PlainState[]>();
  readonly #conditions: Map<string, Expression>;

  constructor(machine: Machine, chart: Chart, root: PlainState, losses: Losses) {
    this.#machine = machine;
    this.#chart = chart;
    this.#losses = losses;
    this.#conditions = ownStateTests(machine);
    this.#guardsOf = distinctGuards(machine, chart);
    this.#states = new Map([[chart.root, root]]);
  }

  convert(): void {
    const chart = this.#chart;
    for (const state of chart.states) this.#addState(state);
    for (const { name, condition } of this.#machine.guards.values())
      if (condition && !this.#conditions.has(name))
        this.#losses.add("A guard on other parts' states is written by its name alone", name);
    for (const state of chart.states) this.#plain(state).transitions = this.#transitionsOf(state);
    // A history state's default may be that of its parent, so parents come first.
    for (const state of [chart.root, ...chart.states]) this.#addInitial(state);
  }

  #plain(state: ChartState): PlainState {
    return required(this.#states, state);
  }

  #addState(state: ChartState): void {
    const { name, node, children, parent, doneEvents } = state;
    const definition = node?.definition;
    const plain = newState(name, this.#kindOf(state), this.#plain(parent as ChartState));
    const text = (written?: string): PlainAction[] => (written ? [{ name: written, raises: [] }] : []);
    plain.doc = definition?.doc;
    plain.isDeep = definition?.deep ?? false;
    plain.isMachine = state === this.#chart.whole && children.length > 0;
    plain.invokes = definition?.invokes ?? [];
    plain.entry = state.entry.length > 0 ? actionsOf(state.entry) : text(definition?.entry_action);
    plain.exit = state.exit.length > 0 ? actionsOf(state.exit) : text(definition?.exit_action);
    this.#states.set(state, plain);
    for (const event of doneEvents) append(this.#endedBy, event, plain);
  }

  #kindOf(state: ChartState): PlainState["kind"] {
    const { kind, children, parent, name, isParallel } = state;
    const isBare = children.length === 0 && transitionsOf(state).length === 0;
    if (kind === "final" && isBare && !parent?.isParallel) return kind;
    if (kind === "history" && isBare && parent?.parent) return kind;
    if (kind === "final" || kind === "history")
      this.#losses.add(`A ${kind} state that cannot stand so is written as an ordinary one`, name);
    return isParallel && children.length > 0 ? "parallel" : "state";
  }

  /** One list that keeps the order in which each event tries them. */
  #transitionsOf(state: ChartState): PlainTransition[] {
    const { precedence, matching } = this.#chart.semantics;
    const placeOf = ({ written }: ChartTransition): number => Number(written?.at[1] ?? 0);
    const rankOf = ({ isElse, guards, written, place }: ChartTransition): number =>
      isElse ? 2 : Number(precedence === "guarded-first" && !written?.guard && !(place && guards.length > 0));
    // XState tries the event's own name first, and then the longest wildcard.
    const breadthOf = ({ events: [event = ""] }: ChartTransition): number =>
      matching === "wildcard" && event.endsWith("*") ? 1 / event.length : 0;
    const distinct = new Map(transitionsOf(state).map((each) => [each.written ?? each, each]));
    return [...distinct.values()]
      .sort(
        (a, b) =>
          b.priority - a.priority || rankOf(a) - rankOf(b) || breadthOf(a) - breadthOf(b) || placeOf(a) - placeOf(b),
      )
      .map((transition) => this.#transition(transition));
  }

  #transition(transition: ChartTransition): PlainTransition {
    const { source, targets, events, isInternal, effects } = transition;
    const hasRivals = findRivals(targets, (state) => state.isParallel);
    if (hasRivals) this.#losses.add("A fork to several states of one level leads only to the first", source.name);
    const name = this.#guardsOf(transition).join(" and ");
    return {
      events: events.flatMap((event): PlainTransition["events"] => this.#endedBy.get(event) ?? [event]),
      matching: this.#chart.semantics.matching,
      targets: (hasRivals ? targets.slice(0, 1) : targets).map((state) => this.#plain(state)),
      guard: name
        ? { name, condition: this.#conditions.get(name), stateOf: (node) => this.#plain(this.#chart.stateOf(node)) }
        : undefined,
      isInternal: isInternal && targets.length > 0 && targets.every((target) => isWithin(target, source)),
      actions: actionsOf(effects),
    };
  }

  #addInitial(state: ChartState): void {
    const plain = this.#plain(state);
    const { kind, parent, children } = plain;
    const ways = state.defaults.map((transition) => ({ ...this.#transition(transition), isInternal: false }));
    // One must be taken, so the last needs no guard.
    const last = ways.at(-1);
    if (last) last.guard = undefined;
    const holder = kind === "history" ? (parent as PlainState) : plain;
    if (holder.kind === "parallel" && (ways.length > 1 || (kind !== "history" && last))) {
      this.#losses.add("A parallel state's initial transitions are left out", holder.name);
      ways.length = 0;
    }

    if (state.kind === "history" && kind !== "history") plain.transitions.push(...ways);
    else if (ways.length > 0) plain.initial = ways.length > 1 ? throughNewState(holder, ways) : ways[0];
    else if (kind === "history")
      plain.initial = holder.initial ?? newTransition(holder.children.filter((each) => each.kind !== "history"));
    else if (kind === "state" && children.length > 0) {
      this.#losses.add("A state without an initial state will start in its first", plain.name);
      plain.initial = newTransition([
        children.find((each) => each.kind !== "history") ?? newState("start", "state", plain),
      ]);
    }
  }
}

function actionsOf(nodes: readonly FlowNode[]): PlainAction[] {
  return nodes.map((node) => {
    const raises = node.action?.raises ?? [];
    const name = shownName(node);
    return { name: raises.length === 1 && name === raisingName(raises[0] ?? "") ? undefined : name, raises };
  });
}

import { bindCode } from "../../model/code/bind-code.ts";
import { printExpression } from "../../model/code/print.ts";
import { type Expression, joined } from "../../model/code/tree.ts";
import { append, required } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import { findRivals, type Machine } from "../../model/machine.ts";
import { shownName } from "../../model/namespace.ts";
import { RequestError } from "../../model/request-error.ts";
import { type Chart, type ChartState, type ChartTransition, isWithin, transitionsOf } from "../../statechart/chart.ts";
import { compile } from "../../statechart/compile.ts";
import { semanticsNamed } from "../../statechart/semantics.ts";
import type { Losses } from "../losses.ts";
import { type ModelPart, partAt, startValue } from "../model-part.ts";
import { raisingName } from "./declarations.ts";
import { distinctGuards, type NamedGuard } from "./distinct-guards.ts";
import { findOtherBehavior, findOtherContent, findOtherData } from "./find-losses.ts";
import { neverTaken } from "./never-taken.ts";
import {
  actionsIn,
  isWithoutData,
  newState,
  newTransition,
  type PlainAction,
  type PlainChart,
  type PlainState,
  type PlainTransition,
  statesBelow,
  throughNewState,
  uniqueNames,
} from "./plain-chart.ts";
import { PlainCode } from "./plain-code.ts";
import { PlainTimers } from "./plain-timers.ts";
import { type ChartFormat, EventNames, type Renaming } from "./service-events.ts";
import { isStateTest } from "./state-tests.ts";

type GuardName = (wanted: string, condition?: Expression) => string;

/** The machines of a part and of those below it, as one. */
export function toPlainChart(top: ModelPart, format: ChartFormat, losses: Losses): PlainChart {
  const placed = (part: ModelPart, path: string[]): { part: ModelPart; path: string[]; name: string }[] => [
    { part, path, name: path.join(".") || top.name },
    ...part.parts.flatMap((child) => placed(child, [...path, child.name])),
  ];
  const parts = placed(top, []);
  for (const { part, name } of parts) findOtherContent(part, name, losses);
  const machines = parts.filter(({ part }) => part.type.states.length > 0);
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
      machines.map(({ name }) => name),
    );
  }
  const newLocal = uniqueNames();
  const newEvent = uniqueNames();
  const guardName = guardNames();
  const conversions = new Map<ModelPart, Conversion>();
  for (const { part, path, name } of machines) {
    const { machine } = part;
    const chart = compile(machine);
    const code = bindCode(part, []);
    findOtherBehavior(chart, semanticsNamed(format), losses);
    findOtherData(part, code, chart, format, losses);
    losses.add(
      "Transitions that an agent never takes by itself are left out",
      neverTaken(machine, chart).map(({ from, targets }) => `${from.name} to ${(targets[0] ?? from).name}`),
    );
    const timers = new PlainTimers(part, path, format, newEvent, losses);
    const plainCode = new PlainCode(part, path, code, newLocal, timers, losses);
    const conversion = new Conversion(machine, chart, plainCode, new EventNames(machine, format), guardName, losses);
    conversion.convert(all ? newState(name, "state", all) : root);
    conversions.set(part, conversion);
  }

  const variables = parts.flatMap(({ part, path }) =>
    [...part.machine.variables.values()]
      .filter(({ computed }) => !computed)
      .map((variable) => ({
        leaf: { op: "variable", part: path, variable } as const,
        value: startValue(part, variable),
      })),
  );
  return {
    root,
    variables,
    hasData: variables.length > 0 || hasCodeOnData([root, ...statesBelow(root)]),
    stateOf: ({ part, state }) => required(conversions, partAt(top, part)).stateOf(state),
  };
}

/** Returns a function that keeps one name from standing for two conditions, such as those of two parts of one type. */
function guardNames(): GuardName {
  const newName = uniqueNames();
  const names = new Map<string, string>();
  return (wanted, condition) => {
    const key = JSON.stringify([wanted, condition && printExpression(condition)]);
    if (!names.has(key)) names.set(key, newName(wanted));
    return required(names, key);
  };
}

function hasCodeOnData(states: readonly PlainState[]): boolean {
  const conditions = states.flatMap(({ transitions }) => transitions.flatMap(({ guard }) => guard?.condition ?? []));
  return (
    !conditions.every(isStateTest) || !actionsIn(states).every(({ statements }) => statements.every(isWithoutData))
  );
}

class Conversion {
  readonly #machine: Machine;
  readonly #chart: Chart;
  readonly #code: PlainCode;
  readonly #events: EventNames;
  readonly #guardName: GuardName;
  readonly #losses: Losses;
  readonly #states = new Map<ChartState, PlainState>();
  readonly #guardsOf: (transition: ChartTransition) => NamedGuard[];
  readonly #endedBy = new Map<string, PlainState[]>();

  constructor(
    machine: Machine,
    chart: Chart,
    code: PlainCode,
    events: EventNames,
    guardName: GuardName,
    losses: Losses,
  ) {
    this.#machine = machine;
    this.#chart = chart;
    this.#code = code;
    this.#events = events;
    this.#guardName = guardName;
    this.#losses = losses;
    this.#guardsOf = distinctGuards(machine, chart);
  }

  convert(root: PlainState): void {
    const chart = this.#chart;
    this.#states.set(chart.root, root);
    for (const state of chart.states) this.#addState(state);
    for (const state of chart.states) this.#plain(state).transitions = this.#transitionsOf(state);
    // A history state's default may be that of its parent, so parents come first.
    for (const state of [chart.root, ...chart.states]) this.#addInitial(state);
    this.#code.timers.addTo(root, (node) => this.stateOf(node));
  }

  stateOf(node: Machine["states"][number]): PlainState {
    return this.#plain(this.#chart.stateOf(node));
  }

  #plain(state: ChartState): PlainState {
    return required(this.#states, state);
  }

  #addState(state: ChartState): void {
    const { name, node, children, parent, doneEvents } = state;
    const definition = node?.definition;
    const plain = newState(name, this.#kindOf(state), this.#plain(parent as ChartState));
    const text = (written?: string): PlainAction[] => (written ? [{ name: written, statements: [] }] : []);
    const actionsOf = (nodes: readonly FlowNode[]): PlainAction[] => this.#actions(nodes, this.#events.renamingOn([]));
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
    const renaming = this.#events.renamingOn(events);
    return {
      events: this.#code.timers
        .eventsOf(transition)
        .flatMap((event): PlainTransition["events"] => this.#endedBy.get(event) ?? this.#events.descriptors(event)),
      matching: this.#chart.semantics.matching,
      targets: (hasRivals ? targets.slice(0, 1) : targets).map((state) => this.#plain(state)),
      guard: this.#guard(transition, renaming),
      isInternal: isInternal && targets.length > 0 && targets.every((target) => isWithin(target, source)),
      actions: this.#actions(effects, renaming),
    };
  }

  #guard(transition: ChartTransition, renaming: Renaming): PlainTransition["guard"] {
    const guards = this.#guardsOf(transition);
    if (guards.length === 0) return undefined;
    const conditions = guards.map(({ guard }) => guard && this.#code.condition(guard, renaming));
    const all = guards.map(({ name }, index): Expression => conditions[index] ?? { op: "guard", name });
    const condition = conditions.some(Boolean) ? joined("and", all) : undefined;
    return { name: this.#guardName(guards.map(({ name }) => name).join(" and "), condition), condition };
  }

  #actions(nodes: readonly FlowNode[], renaming: Renaming): PlainAction[] {
    return nodes.map((node) => {
      const statements = this.#code.statements(node, renaming);
      const name = shownName(node);
      const [raised, another] = node.action?.raises ?? [];
      // SCXML has no names for its statements, so ours are made from their text.
      const isMadeUp = this.#machine.semantics === "scxml" && node.action?.do !== undefined && statements.length > 0;
      return {
        name: isMadeUp || (raised && !another && name === raisingName(raised)) ? undefined : name,
        statements,
        startsBlock: node.action?.starts_block,
      };
    });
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

    if (holder.parent && ways.some(({ guard }) => guard?.condition))
      this.#losses.add(
        "The guard of an initial transition will be computed after the entry actions around it",
        holder.name,
      );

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

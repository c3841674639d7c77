import { ELSE_GUARD } from "../../model/bundle.ts";
import { groupBy, required } from "../../model/collections.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import type { DeclaredTimer, Machine, StateNode, Transition } from "../../model/machine.ts";
import { namePath, shownName } from "../../model/namespace.ts";
import { timerOfEvent } from "../../model/resolve-timers.ts";
import { showWindow, spellTimed, type Window } from "../../model/time.ts";
import { boundsIn, type ModelPart } from "../model-part.ts";
import { asEntity, escapeMermaid } from "./mermaid-text.ts";
import {
  canBeEndMark,
  type DrawnArrow,
  type DrawnLevel,
  type DrawnState,
  END_MARK_ID,
  isPseudoState,
} from "./write-state-diagram.ts";

export interface DrawnMachine extends DrawnLevel {
  arrows: DrawnArrow[];
  drawn: ReadonlyMap<StateNode, DrawnState>;
  /** The actions that the machine runs, each with the name by which the diagram calls it. */
  actions: ReadonlyMap<FlowNode, string>;
}

function listed(items: readonly string[]): string {
  return items.map((item) => escapeMermaid(item).replaceAll(",", asEntity)).join(", ");
}

export function actionsRunBy({ states, initials, transitions }: Machine): Set<FlowNode> {
  return new Set([
    ...states.flatMap(({ entry, exit }) => [...entry, ...exit]),
    ...[...initials, ...transitions].flatMap(({ effects }) => effects),
  ]);
}

/** An action goes by its shown name, unless another has that too. */
function nameActions(machine: Machine): Map<FlowNode, string> {
  const used = actionsRunBy(machine);
  const namesakes = groupBy(used, shownName);
  const taken = new Set(namesakes.keys());
  function nameOf(action: FlowNode): string {
    if (namesakes.get(shownName(action))?.length === 1) return shownName(action);
    let name = namePath(action).join(".");
    while (taken.has(name)) name += "'";
    taken.add(name);
    return name;
  }
  return new Map([...used].map((action) => [action, nameOf(action)]));
}

function guardText({ guard, isElse }: Pick<Transition, "guard" | "isElse">): string | undefined {
  if (isElse) return ELSE_GUARD;
  // Under some semantics, a guard may be called `else` and be a guard like any other.
  return guard === ELSE_GUARD ? guard.replace("e", asEntity) : guard && escapeMermaid(guard);
}

function tagsOf(part: ModelPart, transition: Transition): (string | false | undefined)[] {
  const { machine } = part;
  const { definition, targets, events, isInternal } = transition;
  const timers = events.flatMap((event) => timerOfEvent(machine, transition, event) ?? []);
  const { origin, priority, intent, prose, guard_value, manual, cooldown } = definition;
  return [
    targets.length === 0 ? "targetless" : isInternal && "internal",
    origin !== "declared" && origin,
    priority !== undefined && `priority ${priority}`,
    intent && "intent",
    prose && `when ${listed([prose])}`,
    guard_value !== undefined && `always ${guard_value}`,
    manual && "manual",
    cooldown !== undefined && `cooldown ${cooldown}`,
    ...new Set(timers.map((timer) => listed([spellTimed("", { ...timer, ...windowIn(part, timer) })]))),
    transition.timer?.isUnnamed && "timer",
    events.some((event) => machine.events.get(event)?.fault) && "fault",
  ];
}

/** A diagram has no variables, so a delay that is one stands as the value that it has in this part. */
export function windowIn(part: ModelPart, timer: DeclaredTimer): Window {
  const [low, high] = boundsIn(part, timer) ?? [];
  if (low === undefined || high === undefined) return timer;
  return { earliest: { micros: low }, latest: Number.isFinite(high) ? { micros: high } : undefined };
}

/** A machine in the notation of an exact diagram. `owner` tells its states from those of other parts. */
export function drawMachine(part: ModelPart, owner?: string): DrawnMachine {
  const { machine } = part;
  const actions = nameActions(machine);
  const actionList = (nodes: readonly FlowNode[]): string => listed(nodes.map((node) => required(actions, node)));

  function drawState(state: StateNode): DrawnState {
    const { name, kind, definition } = state;
    const textOf = (when: "entry" | "exit"): string | undefined => {
      const free = definition[`${when}_action`];
      return state[when].length > 0 ? actionList(state[when]) : free && `"${escapeMermaid(free)}"`;
    };
    const texts = { entry: textOf("entry"), do: escapeMermaid(definition.do_action ?? ""), exit: textOf("exit") };
    return {
      key: JSON.stringify([owner, ...namePath(state)]),
      name,
      text: escapeMermaid(shownName(state)),
      kind,
      isParallel: definition.is_parallel,
      isDeep: definition.deep,
      actions: Object.entries(texts).flatMap(([when, text]) => (text ? `${when} / ${text}` : [])),
      doc: definition.doc,
      states: [],
      starts: [],
    };
  }
  const drawn = new Map(machine.states.map((state) => [state, drawState(state)]));
  const top: DrawnLevel = { states: [], starts: [] };
  const levelIn = (parent: StateNode | undefined): DrawnLevel => (parent ? required(drawn, parent) : top);
  for (const [{ parent }, state] of drawn) levelIn(parent).states.push(state);
  for (const state of drawn.values())
    if (isPseudoState(state.kind) && state.states.length === 0) state.text = undefined;

  /** One arrow for each target. */
  function arrowsTo(
    targets: readonly StateNode[],
    words: Pick<Transition, "events" | "guard" | "isElse" | "effects">,
    tags: ReturnType<typeof tagsOf> = [],
  ): DrawnLevel["starts"] {
    const guard = guardText(words);
    const effects = actionList(words.effects);
    return targets.map((target, index) => {
      const own = [...tags, targets.length > 1 && `target ${index + 1} of ${targets.length}`]
        .filter(Boolean)
        .join(", ");
      const pieces = [listed(words.events), guard && `[${guard}]`, effects && `/ ${effects}`, own && `{${own}}`];
      return { to: required(drawn, target), text: pieces.filter(Boolean).join(" ") };
    });
  }
  for (const { parent, targets, label, guard, effects } of machine.initials) {
    const words = { events: label === undefined ? [] : [label], guard, isElse: guard === ELSE_GUARD, effects };
    for (const start of arrowsTo(targets, words)) levelIn(parent).starts.push(start);
  }
  const arrows = machine.transitions.flatMap((transition) => {
    const { from, targets, timer } = transition;
    const words = timer?.isUnnamed ? { ...transition, events: [showWindow(windowIn(part, timer))] } : transition;
    return arrowsTo(targets.length > 0 ? targets : [from], words, tagsOf(part, transition)).map((arrow) => ({
      ...arrow,
      from: required(drawn, from),
    }));
  });

  const end = top.states.find(({ name, text }) => name === END_MARK_ID && text === "final");
  if (end && owner === undefined) end.isEndMark = canBeEndMark(end, { ...top, arrows });
  return { ...top, arrows, drawn, actions };
}

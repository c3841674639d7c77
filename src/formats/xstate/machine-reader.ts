import { DONE_EVENT, INLINE_GUARD, type Reference } from "../../model/bundle.ts";
import { groupBy, required } from "../../model/collections.ts";
import { type Diagnostic, error, type Path, quote, warning } from "../../model/diagnostic.ts";
import { arrowOf } from "../statechart/declarations.ts";
import { Translation } from "../translation.ts";
import type { Origin } from "./code-uses.ts";
import { type DeclaredCode, type DeclaredMachine, declareCode } from "./declare-code.ts";
import { DONE_STATE } from "./event-names.ts";
import { type InvokedMachines, linkTo } from "./link-invoked.ts";
import { isOfVersion4, type ListedTransition, listTransitions, serviceId } from "./list-transitions.ts";
import { isHistory, isParallel, isWithin, type StateNodes, type XNode } from "./state-nodes.ts";
import type { XAction } from "./xstate-schema.ts";

/** Turns a machine's states into a type. */
export class MachineReader {
  readonly type = new Translation<Origin>();
  readonly code: DeclaredCode;
  readonly #nodes: StateNodes;
  readonly #invoked: InvokedMachines;
  readonly #diagnostics: Diagnostic[];
  readonly #isOfVersion4: boolean;
  /** The machine becomes a state of its own only where it does more than hold its states. */
  readonly #hasOwnState: boolean;
  readonly #namesakes: Map<string, XNode[]>;

  constructor(nodes: StateNodes, invoked: InvokedMachines, diagnostics: Diagnostic[]) {
    const { root, all } = nodes;
    this.#nodes = nodes;
    this.#invoked = invoked;
    this.#diagnostics = diagnostics;
    this.#isOfVersion4 = all.some(isOfVersion4);
    const { entry, exit, onEntry, onExit, invoke, activities } = root.definition;
    const isTarget = (node: XNode): boolean =>
      listTransitions(node).some(({ definition }) => definition.target?.includes(`#${root.id}`));
    this.#hasOwnState =
      all.length === 1 ||
      isParallel(root) ||
      listTransitions(root).length > 0 ||
      [entry, exit, onEntry, onExit, invoke, activities].some((list) => list?.length) ||
      all.some(isTarget);
    const states = this.#hasOwnState ? all : all.slice(1);
    this.#namesakes = groupBy(states, ({ key }) => key);

    this.code = declareCode({
      type: this.type,
      nodes,
      isOfVersion4: this.#isOfVersion4,
      events: this.#listEvents(),
      invoked,
      referenceTo: (node) => this.#referenceTo(node),
    });

    for (const { id, at } of all.filter((node) => nodes.byId.get(node.id) !== node)) {
      const message = `A later state has the id ${quote(id)} too, and a target with that id leads there.`;
      diagnostics.push(warning("duplicate-name", at, message));
    }
    for (const node of states) this.#readState(node);
    for (const node of all) {
      this.#readInitial(node);
      for (const transition of listTransitions(node)) this.#readTransition(node, transition);
    }
  }

  #listEvents(): DeclaredMachine["events"] {
    const events: DeclaredMachine["events"] = new Map();
    for (const node of this.#nodes.all) {
      const { place, invoke = [] } = node.definition;
      for (const { event, at } of listTransitions(node)) {
        if (event === "" || events.has(event)) continue;
        const service = at[node.at.length] === "invoke" ? invoke[Number(at[node.at.length + 1])] : undefined;
        events.set(event, { at, place: service?.place ?? place, isRenamed: this.#endedBy(event) !== undefined });
      }
    }
    return events;
  }

  /** The state whose end this event is. */
  #endedBy(event: string): XNode | undefined {
    return event.startsWith(DONE_STATE) ? this.#nodes.byId.get(event.slice(DONE_STATE.length)) : undefined;
  }

  /** A state's key, or the keys from the top down where others share it. */
  #referenceTo(node: XNode): Reference {
    return this.#namesakes.get(node.key)?.length === 1 ? node.key : this.#pathOf(node);
  }

  #pathOf({ key, parent }: XNode): string[] {
    return parent ? [...this.#pathOf(parent), key] : this.#hasOwnState ? [key] : [];
  }

  #parentReference(parent?: XNode): Reference | undefined {
    return parent && (parent.parent || this.#hasOwnState) ? this.#referenceTo(parent) : undefined;
  }

  #readState(node: XNode): void {
    const { key, definition, at, parent } = node;
    const { type, history, description, entry, exit, onEntry, onExit, invoke = [], activities = [] } = definition;
    const kind = isHistory(node) ? "history" : type === "final" ? type : undefined;
    const origin = { at, place: definition.place };
    const actions = (list: XAction[] | undefined, name: string): string[] | undefined =>
      list?.length ? this.#readActions(list, [...at, name]) : undefined;
    const invokes = invoke.map((each, index) => {
      const id = serviceId(node, index);
      const machine = this.#invoked.get(each);
      const link = machine && linkTo(machine, { nodes: this.#nodes, code: this.code, node, id });
      return { src: each.src?.type ?? INLINE_GUARD, id, ...link };
    });
    const start = parent && !isParallel(parent) ? parent.definition.initial : undefined;
    this.type.add("states", origin, {
      name: key,
      doc: description,
      kind,
      deep: kind === "history" && history === "deep",
      is_parallel: isParallel(node),
      is_machine: !parent,
      initial: !parent || (start?.target === key && !start.actions?.length),
      parent_state: this.#parentReference(parent),
      entry_actions: actions(entry ?? onEntry, "entry"),
      exit_actions: actions(exit ?? onExit, "exit"),
      do_action: [...invokes.map(({ src }) => src), ...activities.map((each) => each.type)].join(", ") || undefined,
      invokes: invokes.length > 0 ? invokes : undefined,
      code: definition.digest,
    });
    if (kind !== "history" || !parent || !definition.target) return;
    const targets = this.#resolve(
      definition.target.map((text) => this.#nodes.below(parent, text)),
      [...at, "target"],
    );
    if (targets) this.type.add("transitions", origin, { from: this.#referenceTo(node), ...arrowOf(targets, []) });
  }

  #readInitial(node: XNode): void {
    const { initial } = node.definition;
    if (!initial || isParallel(node) || (node.children.has(initial.target) && !initial.actions?.length)) return;
    const at = [...node.at, "initial"];
    const targets = this.#resolve([node.children.get(initial.target) ?? this.#nodes.below(node, initial.target)], at);
    const arrow = targets && arrowOf(targets, this.#readActions(initial.actions ?? [], at));
    if (arrow)
      this.type.add(
        "initial_transitions",
        { at, place: node.definition.place },
        { parent_state: this.#parentReference(node), ...arrow },
      );
  }

  #readTransition(source: XNode, { event, delay, definition, at }: ListedTransition): void {
    const { target = [], actions = [], reenter, internal } = definition;
    const found = target.map((text) => this.#nodes.target(text, source));
    const targets = this.#resolve(found, [...at, "target"]);
    if (!targets) return;
    const asksToStay =
      this.#isOfVersion4 && reenter === undefined
        ? (internal ?? target.some((text) => text.startsWith(".")))
        : !reenter;
    const ended = this.#endedBy(event);
    const hasGuard = definition.guard || definition.cond || definition.in !== undefined;
    this.type.add(
      "transitions",
      { at, place: source.definition.place },
      {
        from: this.#referenceTo(source),
        ...arrowOf(targets, this.#readActions(actions, [...at, "actions"])),
        event: ended ? DONE_EVENT + [this.#referenceTo(ended)].flat().join(".") : event || undefined,
        after: delay === undefined ? undefined : this.code.times.get(delay),
        guard: hasGuard ? (this.code.names.get(JSON.stringify(at)) ?? INLINE_GUARD) : undefined,
        internal: asksToStay && found.length > 0 && found.every((node) => isWithin(node as XNode, source)),
      },
    );
  }

  #readActions(actions: readonly XAction[], at: Path): string[] {
    return actions.map((_, index) => required(this.code.names, JSON.stringify([...at, index])));
  }

  /** Nothing if a target does not exist. */
  #resolve(found: readonly (XNode | string)[], at: Path): Reference[] | undefined {
    const wrong = found.filter((target) => typeof target === "string");
    for (const message of wrong) this.#diagnostics.push(error("dangling-reference", at, message));
    return wrong.length > 0 ? undefined : (found as XNode[]).map((node) => this.#referenceTo(node));
  }
}

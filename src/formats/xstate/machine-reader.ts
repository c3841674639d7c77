import { DONE_EVENT, INLINE_GUARD, type Reference } from "../../model/bundle.ts";
import { groupBy } from "../../model/collections.ts";
import { mapAtoms } from "../../model/condition.ts";
import { type Diagnostic, error, type Path, quote, warning } from "../../model/diagnostic.ts";
import { isMapping } from "../../model/fields.ts";
import { arrowOf, Declarations, spellCondition, WarningsByKind } from "../statechart/declarations.ts";
import { Translation } from "../translation.ts";
import { DONE_STATE, RAISE } from "./event-names.ts";
import { isOfVersion4, type ListedTransition, listTransitions, serviceId } from "./list-transitions.ts";
import { readGuard, withParams } from "./read-guards.ts";
import type { StateNodes, XNode } from "./state-nodes.ts";
import type { XAction } from "./xstate-schema.ts";

/** These decide as they run which actions follow. */
const DYNAMIC_ACTIONS = ["xstate.enqueueActions", "xstate.pure", "xstate.choose"];

/** Turns a machine's states into a type. */
export class MachineReader {
  readonly type = new Translation<Path>();
  readonly warnings = new WarningsByKind();
  readonly #declarations = new Declarations(this.type);
  readonly #nodes: StateNodes;
  readonly #diagnostics: Diagnostic[];
  readonly #isOfVersion4: boolean;
  /** The machine becomes a state of its own only where it does more than hold its states. */
  readonly #hasOwnState: boolean;
  readonly #namesakes: Map<string, XNode[]>;

  constructor(nodes: StateNodes, diagnostics: Diagnostic[]) {
    const { root, all } = nodes;
    this.#nodes = nodes;
    this.#diagnostics = diagnostics;
    this.#isOfVersion4 = all.some(isOfVersion4);
    const { entry, exit, onEntry, onExit, invoke, activities, context } = root.definition;
    const isTarget = (node: XNode): boolean =>
      listTransitions(node).some(({ definition }) => definition.target?.includes(`#${root.id}`));
    this.#hasOwnState =
      isParallel(root) ||
      listTransitions(root).length > 0 ||
      [entry, exit, onEntry, onExit, invoke, activities].some((list) => list?.length) ||
      all.some(isTarget);
    const states = this.#hasOwnState ? all : all.slice(1);
    this.#namesakes = groupBy(states, ({ key }) => key);

    if (isMapping(context) && Object.keys(context).length > 0)
      this.warnings.add("The `context` is never evaluated, and was left out.", { at: ["context"] });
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
    const kind =
      type === "history" || (history && !type && node.children.size === 0)
        ? "history"
        : type === "final"
          ? type
          : undefined;
    const actions = (list: XAction[] | undefined, name: string): string[] | undefined =>
      list?.length ? this.#readActions(list, [...at, name]) : undefined;
    const invokes = invoke.map(({ src }, index) => ({ src: src?.type ?? INLINE_GUARD, id: serviceId(node, index) }));
    const start = parent && !isParallel(parent) ? parent.definition.initial : undefined;
    this.type.add("states", at, {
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
    });
    if (kind !== "history" || !parent || !definition.target) return;
    const targets = this.#resolve(
      definition.target.map((text) => this.#nodes.below(parent, text)),
      [...at, "target"],
    );
    if (targets) this.type.add("transitions", at, { from: this.#referenceTo(node), ...arrowOf(targets, []) });
  }

  #readInitial(node: XNode): void {
    const { initial } = node.definition;
    if (!initial || isParallel(node) || (node.children.has(initial.target) && !initial.actions?.length)) return;
    const at = [...node.at, "initial"];
    const targets = this.#resolve([node.children.get(initial.target) ?? this.#nodes.below(node, initial.target)], at);
    const arrow = targets && arrowOf(targets, this.#readActions(initial.actions ?? [], at));
    if (arrow) this.type.add("initial_transitions", at, { parent_state: this.#parentReference(node), ...arrow });
  }

  #readTransition(source: XNode, { event, definition, at }: ListedTransition): void {
    const { target = [], actions = [], reenter, internal } = definition;
    const found = target.map((text) => this.#nodes.target(text, source));
    const targets = this.#resolve(found, [...at, "target"]);
    if (!targets) return;
    const isWithin = (node?: XNode | string): boolean =>
      typeof node === "object" && (node === source || isWithin(node.parent));
    const asksToStay =
      this.#isOfVersion4 && reenter === undefined
        ? (internal ?? target.some((text) => text.startsWith(".")))
        : !reenter;
    const ended = event.startsWith(DONE_STATE) ? this.#nodes.byId.get(event.slice(DONE_STATE.length)) : undefined;
    this.type.add("transitions", at, {
      from: this.#referenceTo(source),
      ...arrowOf(targets, this.#readActions(actions, [...at, "actions"])),
      event: ended ? DONE_EVENT + [this.#referenceTo(ended)].flat().join(".") : event || undefined,
      guard: this.#readGuard(source, definition, at),
      internal: asksToStay && found.length > 0 && found.every(isWithin),
    });
  }

  #readGuard(source: XNode, definition: ListedTransition["definition"], at: Path): string | undefined {
    const guard = readGuard(definition, source, this.#nodes);
    if (!guard || guard.text === INLINE_GUARD) return guard?.text;
    if (guard.isMixed)
      this.warnings.add("This guard is more than tests of known states, so those are not computed.", { at });
    const condition = guard.condition && mapAtoms(guard.condition, (node) => [this.#referenceTo(node)].flat());
    return this.#declarations.guard(at, guard.text, condition && spellCondition(condition));
  }

  #readActions(actions: readonly XAction[], at: Path): string[] {
    return actions.map(({ type, name, params, event, delay }) => {
      const given = event ?? (isMapping(params) ? params.event : undefined);
      const raised = isMapping(given) ? given.type : given;
      const isRaise = type === RAISE && typeof raised === "string" && delay === undefined;
      if (isRaise) return name ? this.#declarations.action(at, name, [raised]) : this.#declarations.raising(at, raised);
      if (type === RAISE || DYNAMIC_ACTIONS.includes(type))
        this.warnings.add(`What ${quote(type)} raises here is not simulated. Such an event can come at any time.`, {
          at,
        });
      return this.#declarations.action(at, withParams(name ?? type, params));
    });
  }

  /** Nothing if a target does not exist. */
  #resolve(found: readonly (XNode | string)[], at: Path): Reference[] | undefined {
    const wrong = found.filter((target) => typeof target === "string");
    for (const message of wrong) this.#diagnostics.push(error("dangling-reference", at, message));
    return wrong.length > 0 ? undefined : (found as XNode[]).map((node) => this.#referenceTo(node));
  }
}

function isParallel({ definition }: XNode): boolean {
  return definition.type === "parallel" || definition.parallel === true;
}

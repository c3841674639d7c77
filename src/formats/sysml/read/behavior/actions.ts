import type { TypeDefinition } from "../../../../model/bundle.ts";
import { printStatements } from "../../../../model/code/print.ts";
import type { Statement } from "../../../../model/code/tree.ts";
import { type Instance, nameOf } from "../instance.ts";
import type { Sends } from "../items/sends.ts";
import { docOf, lineageOf, type Model, type Part, UniqueNames } from "../model.ts";
import { type Element, is, type Place, textOf } from "../syntax/element.ts";
import { flowsOf } from "./order-steps.ts";
import { allInside, type End, isRecursive, linksOf, shortened, stepsOf, titleOf, withRole } from "./steps.ts";

type Action = Partial<TypeDefinition["actions"][number]>;

/** An action that a machine runs. It has its `name` once all are declared. */
export interface Effect {
  instance: Instance;
  title: string;
  program: Statement[];
  name?: string;
}

/** The steps that stand side by side in the action view. */
interface Level {
  path: string[];
  names: UniqueNames;
}

const CONTROL_LISTS = { decide: "decisions", merge: "merges" } as const;

/** One part's action view: what its machine runs, and the actions that it performs. */
export class Actions {
  readonly #model: Model;
  readonly #part: Part;
  readonly #sends: Sends;
  readonly #top: Level = { path: [], names: new UniqueNames() };
  readonly #effects: Effect[] = [];
  /** The name that each title has at the top, and the action that is declared under it. */
  readonly #byTitle = new Map<string, { action: Action; isRun: boolean }[]>();
  readonly #asStates = new Set<Instance | undefined>();
  readonly #paths = new Map<Instance, string[]>();
  readonly #drawnSends: [Action, Statement[]][] = [];

  constructor(model: Model, part: Part, sends: Sends) {
    this.#model = model;
    this.#part = part;
    this.#sends = sends;
  }

  effect(instance: Instance, program: Statement[], title = effectTitle(this.#model, instance)): Effect {
    const effect = { instance, title, program };
    this.#effects.push(effect);
    return effect;
  }

  /** The machine runs this action's steps as states of its own. */
  runAsStates(action: Instance): void {
    this.#asStates.add(action).add(this.#model.instances.performed(action));
  }

  /** Draws the part's own actions, and the steps inside those that its machine runs. */
  draw(): void {
    const { instance, children } = this.#part;
    const model = this.#model;
    const inRun = [...this.#effects.map((effect) => effect.instance), ...this.#asStates].flatMap((each) =>
      each ? allInside(model, each) : [],
    );
    const run = new Set(inRun.map((each) => model.instances.performed(each)));
    if (instance.element.kind !== "state") {
      const own = stepsOf(this.#model, instance).filter(
        ({ element }) => element.kind !== "state" && !children.some((child) => child.instance.element === element),
      );
      for (const step of own) {
        const action = this.#step(step, this.#top, run.has(step) || this.#asStates.has(step));
        if (action) this.#byTitle.set(titleOf(step), [{ action, isRun: false }]);
      }
      this.#links(instance, this.#top);
    }
    for (const { instance: effect, title } of this.#effects) {
      if (this.#byTitle.has(title)) continue;
      const action = this.#action(effect, this.#top, title, true);
      this.#byTitle.set(title, [{ action, isRun: false }]);
    }
  }

  /** To be called once the sends have their statements. Effects of one title that do the same are one action. */
  declareEffects(): void {
    for (const [action, statements] of this.#drawnSends) action.do = printStatements(statements) || undefined;
    for (const effect of this.#effects) {
      const { instance, title, program } = effect;
      const text = printStatements(program) || undefined;
      const alike = this.#byTitle.get(title) ?? [];
      let same = alike.find(({ action, isRun }) => !isRun || action.do === text);
      if (!same) {
        same = {
          action: { name: this.#top.names.take(title), label: title, doc: docOf(this.#model, instance) },
          isRun: true,
        };
        this.#part.type.add("actions", instance.element, same.action);
        alike.push(same);
      }
      same.isRun = true;
      same.action.do = text;
      effect.name = same.action.name;
    }
  }

  #node(level: Level, title: string, instance?: Instance) {
    const name = level.names.take(title);
    if (instance) this.#paths.set(instance, [...level.path, name]);
    const doc = instance && docOf(this.#model, instance);
    return {
      name,
      label: name === title ? undefined : title,
      doc,
      parent_action: level.path.length > 0 ? level.path : undefined,
    };
  }

  #step(step: Instance, level: Level, isRun: boolean): Action | undefined {
    const { element } = step;
    const { kind } = element;
    const { type } = this.#part;
    if (kind === "decide" || kind === "merge")
      type.add(CONTROL_LISTS[kind], element, this.#node(level, nameOf(step), step));
    else if (kind === "fork" || kind === "join")
      type.add("control_nodes", element, { ...this.#node(level, nameOf(step), step), type: kind });
    else return this.#action(step, level, titleOf(step), isRun);
    return undefined;
  }

  #action(step: Instance, level: Level, title: string, isRun: boolean): Action {
    const model = this.#model;
    const { element } = step;
    const features = model.inheritance.featuresOf(element);
    const parameters = (left: string): string[] | undefined => {
      const names = features.flatMap(({ direction, name }) => (direction && direction !== left && name) || []);
      return names.length > 0 ? [...new Set(names)] : undefined;
    };
    const action: Action = Object.assign(this.#node(level, title, step), {
      input_params: parameters("out"),
      output_params: parameters("in"),
    });
    this.#part.type.add("actions", element, action);
    if (element.kind === "send" && !isRun)
      this.#drawnSends.push([action, this.#sends.statementOf(step, { part: this.#part }, element, false)]);
    if (isRecursive(model, step) || element.kind === "state" || level.path.length + 1 >= model.limits.nesting)
      return action;

    const inner: Level = { path: [...level.path, action.name as string], names: new UniqueNames() };
    const blocks = (["then", "else"] as const).flatMap((role) => withRole(model, step, role) ?? []);
    const body = element.kind === "loop" ? (blocks[0] ?? step) : step;
    const steps = stepsOf(model, body);
    // The statements of what a machine runs are shown as its code.
    const isCode = ({ element: { name, kind } }: Instance): boolean =>
      name === undefined && ["assign", "send", "if"].includes(kind);
    if (isRun && steps.every(isCode)) return action;
    if (element.kind === "if") this.#branches(step, blocks, inner, isRun);
    else {
      for (const each of steps) this.#step(each, inner, isRun);
      this.#links(body, inner);
    }
    return action;
  }

  #branches({ element }: Instance, blocks: readonly Instance[], level: Level, isRun: boolean): void {
    const { type } = this.#part;
    const decision = this.#node(level, "if");
    const done = this.#terminal(level, "done", element);
    type.add("decisions", element, decision);
    for (const [index, role] of ["then", "else"].entries()) {
      const block = blocks[index];
      if (block)
        this.#action(block, level, block.element.kind === "if" ? titleOf(block) : (block.element.name ?? role), isRun);
      const guard = index === 0 && element.details.condition ? shortened(textOf(element.details.condition)) : undefined;
      const to = block ? (this.#paths.get(block) as string[]) : done;
      type.add("successions", element, { from: [...level.path, decision.name], to, guard });
    }
  }

  #terminal(level: Level, type: "start" | "done", place: Place): string[] {
    const node = this.#node(level, type);
    this.#part.type.add("control_nodes", place, { ...node, type });
    return [...level.path, node.name];
  }

  #links(owner: Instance, level: Level): void {
    const model = this.#model;
    const terminals = new Map<End, string[]>();
    const drawn = new Set<string>();
    const pathOf = (end: End, place: Place): string[] | undefined => {
      if (typeof end !== "string") return this.#paths.get(end);
      if (!terminals.has(end)) terminals.set(end, this.#terminal(level, end, place));
      return terminals.get(end);
    };
    const add = (source: End, target: End, place: Element, more: { guard?: string; label?: string }): void => {
      if ([source, target].some((end) => typeof end !== "string" && !this.#paths.has(end))) return;
      const [from, to] = [pathOf(source, place), pathOf(target, place)];
      const key = JSON.stringify([from, to]);
      if (more.label === undefined || !drawn.has(key)) this.#part.type.add("successions", place, { from, to, ...more });
      drawn.add(key);
    };
    for (const { instance, source = "start", target } of linksOf(model, owner)) {
      const { condition } = instance.element.details;
      add(source, target, instance.element, { guard: condition && shortened(textOf(condition)) });
    }
    // A flow between two steps also says that the second needs the first.
    for (const { instance, source, target, from } of flowsOf(model, owner))
      add(source, target, instance.element, { label: nameOf(is(instance.element, "message") ? instance : from) });
  }
}

/** An action without a name goes by what it is made of. */
function effectTitle(model: Model, instance: Instance): string {
  const { name, kind, types } = instance.element;
  const isNameless = name === undefined && kind === "action" && types.length === 0;
  const steps = isNameless && lineageOf(model, instance).length === 1 ? stepsOf(model, instance) : [];
  return steps.length > 0 ? shortened(steps.map(titleOf).join("; ")) : titleOf(instance);
}

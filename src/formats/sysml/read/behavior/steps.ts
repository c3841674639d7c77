import { type Instance, nameOf } from "../instance.ts";
import { lineageOf, type Model } from "../model.ts";
import { type Details, type Element, is, STEP_KINDS } from "../syntax/element.ts";

/** Where a transition or a succession starts or ends. Every state and action has a `start` and a `done`. */
export type End = Instance | "start" | "done";

export interface Link {
  instance: Instance;
  /** Absent where the text names none, and nothing stands before it. */
  source?: End;
  target: End;
}

const LONGEST_TEXT = 80;

export function isStep({ kind, isDefinition }: Element): boolean {
  return STEP_KINDS.has(kind) && !isDefinition;
}

/** The states, actions and control nodes that happen inside it. A parameter only refers to one. */
export function stepsOf({ instances }: Model, owner: Instance): Instance[] {
  return instances.children(
    owner,
    (each) => isStep(each) && !each.direction && !is(each, "ref") && each.role !== "variant",
  );
}

/** What says which kind of step it is. `perform a` does what `a` does, which may be a single statement. */
export function statementOf(model: Model, step: Instance): Element {
  return lineageOf(model, step).find(({ kind }) => kind !== "action" && kind !== "library") ?? step.element;
}

export function withRole({ instances }: Model, owner: Instance, role: Element["role"]): Instance | undefined {
  return instances.children(owner, (each) => each.role === role).at(-1);
}

/** Its transitions or successions, less those with a name that means nothing. `first a;` alone leads from the start. */
export function linksOf(model: Model, owner: Instance, onBroken?: (link: Instance) => void): Link[] {
  return model.instances
    .children(owner, ({ kind }) => kind === "transition")
    .flatMap((instance): Link | [] => {
      const { details } = instance.element;
      const [source, target] = [details.source, details.target].map((end) => end && endOf(model, owner, instance, end));
      if (source === null || target === null) {
        onBroken?.(instance);
        return [];
      }
      if (target) return { instance, source, target };
      return source && source !== "start" ? { instance, source: "start", target: source } : [];
    });
}

function endOf({ instances }: Model, owner: Instance, link: Instance, end: NonNullable<Details["source"]>): End | null {
  if (!("op" in end)) return instances.child(owner, end);
  const name = end.steps.at(-1)?.name;
  const written = { syntax: end, scope: link.element.owner as Element, instance: owner };
  const [found] = instances.locate(written, { fits: isStep }) ?? [];
  if ((name === "start" || name === "done") && !(found && isStep(found.element))) return name;
  return found && found.element.kind !== "unknown" ? found : null;
}

/** Whether it comes again inside itself, so that it has no end. */
export function isRecursive({ inheritance }: Model, { element, owner }: Instance): boolean {
  for (let around = owner; around; around = around.owner) if (around.element === element) return true;
  return !element.isDefinition && element.owner !== undefined && inheritance.lineageOf(element).includes(element.owner);
}

/** It and all the behavior inside it, at any depth. */
export function allInside(model: Model, top: Instance): Instance[] {
  const all = [top];
  for (const instance of all) {
    if (isRecursive(model, instance)) continue;
    for (const step of stepsOf(model, instance)) all.push(step);
    for (const link of model.instances.children(instance, ({ kind }) => kind === "transition")) all.push(link);
  }
  return all;
}

export function shortened(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length > LONGEST_TEXT ? `${line.slice(0, LONGEST_TEXT).toWellFormed()}…` : line;
}

/** Its name, or else its text. */
export function titleOf(instance: Instance): string {
  const { name, kind, file, details, types } = instance.element;
  if (name !== undefined || types.length > 0 || !details.text) return nameOf(instance);
  const text = shortened(file.text.slice(...details.text));
  return text === "" ? kind : text;
}

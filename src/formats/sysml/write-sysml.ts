import { closure } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import { resolveCheckedType } from "../../model/resolve-type.ts";
import { Losses } from "../losses.ts";
import type { Writer } from "../model-part.ts";
import { type Definition, declare, guardOf, itemOf, lose, type Package } from "./declarations.ts";
import { addComment, addMember, addStatement, type Element, isFree, newElement, newMember } from "./element.ts";
import { printPackage } from "./print-package.ts";
import { spellName } from "./spell-text.ts";
import { writeFlow, writeOwnAction } from "./write-actions.ts";
import { writeParts } from "./write-parts.ts";
import { writeStates } from "./write-states.ts";

/** Writes a part and those below it as one package of SysML v2 text. */
export const writeSysml: Writer = (top) => {
  const inPackage = newPackage();
  const { element } = inPackage;
  const { definitions, topDefinition } = writeParts(inPackage, top);
  for (const definition of definitions) writeBehavior(definition);

  // A definition and its one part often share a name. By custom the part's then starts in lower case.
  const lowered = top.name.replace(/^./u, (initial) => initial.toLowerCase());
  const name = !isFree(element, top.name) && isFree(element, lowered) ? lowered : top.name;
  declare(inPackage, element, ["part", "part"], name, "part").words.push(" : ", topDefinition);
  putFirst(element, ["private import", "item def"]);
  // No package of the standard library has a name that ends like this.
  namePackage(element, `${top.name}Model`);

  const warnings = inPackage.losses.list();
  element.comments = warnings;
  return { text: printPackage(element), warnings };
};

function newPackage(): Package {
  const outermost = newElement(undefined, "package");
  const scalars = newMember(outermost, "package", "package", "ScalarValues");
  const boolean = newMember(scalars, "attribute", "attribute def", "Boolean");
  const element = newElement(outermost, "package");
  addStatement(element, "private import ", scalars, "::Boolean");
  element.members.set(boolean.name, boolean);
  return { element, boolean, items: new Map(), losses: new Losses() };
}

/** Qualified names start with the package's, so nothing inside it may have that name. */
function namePackage(element: Element, wanted: string): void {
  const inside = closure([element], ({ body, members }) => [...body, ...members.values()]);
  const taken = new Set([...inside].map(({ name }) => name));
  element.name = wanted;
  for (let number = 2; taken.has(element.name); number++) element.name = `${wanted}_${number}`;
  element.words = [`package ${spellName(element.name)}`];
  element.parent?.members.set(element.name, element);
}

function writeBehavior(definition: Definition): void {
  const { type, element } = definition;
  const { machine, flow } = resolveCheckedType(type);
  element.doc = [type.label, type.anchor].filter((text) => text && text !== definition.typeName).join("\n");
  for (const { name, doc } of [...type.item_kinds, ...type.events]) itemOf(definition.package, name).doc ??= doc;
  for (const { name, doc, holds_when } of type.guards) {
    const guard = guardOf(definition, name);
    guard.doc = doc;
    if (holds_when === undefined) continue;
    guard.comments.push(`Holds when ${holds_when}`);
    lose(definition, "holds-when", name);
  }

  const modes = machine.states.length > 0 ? addMember(element, "state", "exhibit state", "modes") : undefined;
  const ownActions = new Map<FlowNode, Element>();
  function actionOf(node: FlowNode): Element {
    const action = ownActions.get(node) ?? writeOwnAction(definition, node, modes);
    ownActions.set(node, action);
    return action;
  }
  if (modes) writeStates(definition, machine, modes, actionOf);
  writeFlow(definition, flow, ownActions, modes);
  commentOnChecks(definition);
  putFirst(element, ["attribute", "port", "part", "connect", "flow", "perform action"]);
}

function commentOnChecks(definition: Definition): void {
  const { rules = [], scenarios } = definition.type;
  for (const [kind, noun, checks] of [
    ["rules", "Rule", rules],
    ["scenarios", "Scenario", scenarios],
  ] as const) {
    for (const { name, ...content } of checks) {
      addComment(definition.element, `${noun} ${quote(name)}: ${JSON.stringify(content)}`);
      lose(definition, kind, name);
    }
  }
}

/** Members are declared as they are first needed. A reader expects them grouped by their keywords. */
function putFirst(scope: Element, keywords: readonly string[]): void {
  function rank({ words: [first] }: Element): number {
    const index = keywords.findIndex((keyword) => typeof first === "string" && first.startsWith(`${keyword} `));
    return index < 0 ? keywords.length : index;
  }
  scope.body.sort((a, b) => rank(a) - rank(b));
}

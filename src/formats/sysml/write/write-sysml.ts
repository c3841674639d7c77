import { nodesOf } from "../../../model/code/tree.ts";
import { closure, required } from "../../../model/collections.ts";
import { quote } from "../../../model/diagnostic.ts";
import type { FlowNode } from "../../../model/flow-graph.ts";
import type { Rule } from "../../../model/machine.ts";
import { Losses } from "../../losses.ts";
import type { Writer } from "../../model-part.ts";
import { isStateTest } from "../../statechart/state-tests.ts";
import { printRulesPackage } from "../behavior-rules.ts";
import {
  annotate,
  type Definition,
  declare,
  fromLibrary,
  guardOf,
  itemOf,
  lose,
  type Package,
} from "./declarations.ts";
import { addComment, addMember, type Element, freeName, isFree, newElement } from "./element.ts";
import { printPackage } from "./print-package.ts";
import { spellName } from "./spell-text.ts";
import { writeFlow, writeOwnAction } from "./write-actions.ts";
import { writeBindings, writeData, writeFormulas, writeValues } from "./write-data.ts";
import { guardTerm } from "./write-expression.ts";
import { writeParts } from "./write-parts.ts";
import { writeStates } from "./write-states.ts";
import { writePeriods } from "./write-time.ts";

/** Writes a part and those below it as one package of SysML v2 text. */
export const writeSysml: Writer = (top) => {
  const inPackage = newPackage();
  const { element } = inPackage;
  const { definitions, topDefinition } = writeParts(inPackage, top);
  for (const definition of definitions.values()) writeData(definition);
  const rulesText = JSON.stringify(Array.from(definitions.values(), ({ type }) => type.rules?.map(Object.values)));
  for (const definition of definitions.values()) writeFormulas(definition, rulesText);
  for (const definition of definitions.values()) writeBehavior(definition);

  // A definition and its one part often share a name. By custom the part's then starts in lower case.
  const lowered = top.name.replace(/^./u, (initial) => initial.toLowerCase());
  const name = !isFree(element, top.name) && isFree(element, lowered) ? lowered : top.name;
  const usage = declare(inPackage, element, ["part", "part"], name, "part");
  usage.words.push(" : ", topDefinition);
  writeValues(top, usage, definitions);
  writeBindings(top, usage, definitions);
  putFirst(element, ["private import", "item def"]);
  // No package of the standard library has a name that ends like this.
  namePackage(element, `${top.name}Model`);

  const warnings = inPackage.losses.list();
  element.comments = warnings;
  const metadata = inPackage.metadata.size > 0 ? `\n${printRulesPackage([...inPackage.metadata].sort())}` : "";
  return { text: printPackage(element) + metadata, warnings };
};

function newPackage(): Package {
  const element = newElement(newElement(undefined, "package"), "package");
  const inPackage: Package = {
    element,
    items: new Map(),
    fields: new Map(),
    losses: new Losses(),
    metadata: new Set(),
    faults: new Set(),
    bounds: new Map(),
  };
  fromLibrary(inPackage, "ScalarValues", "Boolean");
  return inPackage;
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
  const { machine, flow } = definition.part;
  element.doc = [type.label, type.anchor].filter((text) => text && text !== definition.typeName).join("\n");
  for (const { name, doc } of [...type.item_kinds, ...type.events]) itemOf(definition.package, name).doc ??= doc;
  for (const { name } of type.events.filter(({ fault }) => fault)) {
    const item = itemOf(definition.package, name);
    if (!definition.package.faults.has(item)) annotate(definition.package, item, "Fault");
    definition.package.faults.add(item);
  }
  for (const { name, doc } of type.guards) {
    const guard = machine.guards.get(name);
    const condition = guard && definition.code.conditions.get(guard);
    // A condition on data stands in the place of its guard.
    if (condition && !isStateTest(condition)) {
      addComment(element, `The guard ${quote(name)} is ${guard.condition?.text}. ${doc ?? ""}`);
      continue;
    }
    guardOf(definition, name).doc = doc;
    if (condition) guardTerm(definition, { name, guard });
  }

  const modes = machine.states.length > 0 ? addMember(element, "state", "exhibit state", "modes") : undefined;
  const ownActions = new Map<FlowNode, Element>();
  function actionOf(node: FlowNode): Element {
    const action = ownActions.get(node) ?? writeOwnAction(definition, node, modes);
    ownActions.set(node, action);
    return action;
  }
  if (modes) writeStates(definition, machine, modes, actionOf);
  if (modes) writePeriods(definition, modes);
  writeFlow(definition, flow, ownActions, modes);
  writeChecks(definition);
  putFirst(element, [
    "in attribute",
    "attribute",
    "assert constraint",
    "port",
    "part",
    "connect",
    "flow",
    "action",
    "perform action",
  ]);
}

function writeChecks(definition: Definition): void {
  const { type, element, code, part } = definition;
  for (const [index, { name, doc, ...keys }] of (type.rules ?? []).entries()) {
    const { condition, trigger = condition, until = condition } = part.machine.rules[index] as Rule;
    // One that names a part which is not written would be an error where the text is read.
    const isWhole = [condition, trigger, until].every(
      (each) => !nodesOf(required(code.conditions, each)).some(({ op }) => op === "opaque"),
    );
    if (doc || !isWhole)
      addComment(element, isWhole ? (doc as string) : `Rule ${quote(name)}: ${JSON.stringify(keys)}`);
    if (isWhole) annotate(definition.package, element, "Rule", keys, freeName(element, name, "rule"));
    lose(definition, "rules", name);
  }
  for (const { name, ...content } of type.scenarios) {
    addComment(element, `Scenario ${quote(name)}: ${JSON.stringify(content)}`);
    lose(definition, "scenarios", name);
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

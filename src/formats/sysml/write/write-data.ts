import type { EventDefinition, Variable } from "../../../model/bundle.ts";
import { closure, required } from "../../../model/collections.ts";
import { follow, wayOf } from "../../../model/same-as.ts";
import { type Bounds, declaredKind, declaredValue, showBounds, type ValueKind } from "../../../model/values.ts";
import type { ModelPart } from "../../model-part.ts";
import { findRaising } from "../../statechart/data-losses.ts";
import { type Definition, declare, fromLibrary, itemOf, lose, type Package } from "./declarations.ts";
import { addStatementOf, type Element, joinWords, newElement, type Word } from "./element.ts";
import { spellName, spellValue } from "./spell-text.ts";
import { writeExpression } from "./write-expression.ts";

const SCALARS: Record<ValueKind, string> = { number: "Real", boolean: "Boolean", text: "String" };

/** ` : Real`, or nothing where only a run can tell. */
export function typing(inPackage: Package, kind: ValueKind | undefined): Word[] {
  return kind ? [" : ", fromLibrary(inPackage, "ScalarValues", SCALARS[kind])] : [];
}

/** The model's code computes with bare numbers, which SysML would not compare with quantities. So a unit is only said. */
function docWith({ doc, unit }: { doc?: string; unit?: string }): string {
  return [doc, unit && `Unit: ${unit}`].filter(Boolean).join("\n");
}

/** Declares a type's variables, and the data of its events. */
export function writeData(definition: Definition): void {
  const { part, code } = definition;
  for (const variable of part.machine.variables.values()) writeVariable(definition, variable);
  for (const event of part.machine.events.values()) writeFields(definition, event);
  const { divisions, unset, failing } = findRaising(part, code);
  for (const name of [...divisions, ...unset, ...failing]) lose(definition, "raising", name);
}

function writeVariable(definition: Definition, variable: Variable): void {
  const { name, external, computed } = variable;
  if (computed !== undefined) return;
  const initial = (external ? declaredValue(variable) : variable.initial) ?? null;
  const keyword = external ? "in attribute" : "attribute";
  const element = declare(definition, definition.element, ["attribute", keyword], name, "variable");
  element.words.push(...typing(definition.package, declaredKind(variable)));
  // Only a default can be overridden by a part's `values`.
  element.words.push(initial === null ? "[0..1]" : ` default := ${spellValue(initial)}`);
  element.doc = docWith(variable);
  definition.variables.set(name, element);
  if (variable.opaque) lose(definition, "unread", name);
  // Another name for a variable has that one's bounds.
  const bounds = !variable.same_as && boundsOf(element, { ...variable, initial });
  if (bounds) addStatementOf(definition.element, ["assert constraint { ", ...bounds, " }"]).isClosed = true;
}

function boundsOf(element: Element, { range, values, initial = null }: Bounds): Word[] | undefined {
  const [low = 0, high = 0] = range ?? [];
  const allowed: Word[][] | undefined = range
    ? [[element, ` >= ${spellValue(low)} and `, element, ` <= ${spellValue(high)}`]]
    : values?.map((value) => [element, ` == ${spellValue(value)}`]);
  const mayBeUnset = initial === null && !values?.includes(null);
  return allowed && joinWords(mayBeUnset ? [[element, " == null"], ...allowed] : allowed, " or ");
}

function writeFields(definition: Definition, event: EventDefinition): void {
  const whole = { ...event, name: "", doc: undefined };
  for (const field of event.fields ?? (declaredKind(event) ? [whole] : [])) {
    const element = fieldOf(definition.package, event.name, field.name, declaredKind(field));
    const known = definition.package.bounds.get(element);
    const bounds = known === undefined && boundsOf(element, { ...field, initial: 0 });
    element.doc ??= docWith(field);
    if (bounds) addStatementOf(element.parent as Element, ["assert constraint { ", ...bounds, " }"]).isClosed = true;
    if (known === undefined) definition.package.bounds.set(element, showBounds(field));
    else if (known !== showBounds(field))
      lose(definition, "field-bounds", [event.name, field.name].filter(Boolean).join("."));
  }
}

/** An attribute of an event's item. Data without fields is its `value`. */
export function fieldOf(inPackage: Package, event: string, name: string, kind: ValueKind | undefined): Element {
  const key = JSON.stringify([event, name]);
  const known = inPackage.fields.get(key);
  const element =
    known?.element ??
    declare(inPackage, itemOf(inPackage, event), ["attribute", "attribute"], name || "value", "field");
  // All parts share the item, and may differ in what they put there.
  const kinds = new Set([...(known?.kinds ?? []), ...(kind ? [kind] : [])]);
  element.words = [element.words[0] as Word, ...typing(inPackage, kinds.size === 1 ? [...kinds][0] : undefined)];
  inPackage.fields.set(key, { element, kinds });
  return element;
}

/** Binds, in the top part's usage, each variable that is another name for one to that. */
export function writeBindings(top: ModelPart, usage: Element, definitions: ReadonlyMap<string, Definition>): void {
  const definitionOf = ({ typeName }: ModelPart): Definition => required(definitions, typeName);
  const chainTo = (part: ModelPart, last: string): string =>
    part.parent
      ? chainTo(part.parent, `${spellName(required(definitionOf(part.parent).childNames, part.name))}.${last}`)
      : last;
  const spell = (part: ModelPart, name: string): string =>
    chainTo(part, spellName(required(definitionOf(part).variables, name).name));
  for (const part of closure([top], ({ parts }) => parts)) {
    for (const { name, same_as } of part.type.variables ?? []) {
      const way = same_as && wayOf(same_as);
      const owner = way && follow(part, way).owner;
      if (way && owner) addStatementOf(usage, [`bind ${spell(part, name)} = ${spell(owner, way.name)}`]);
      else if (way) lose(definitionOf(part), "unbound", name);
    }
  }
}

/** The computed variables that a rule may name. Each expression that reads one has its formula in that place. */
export function writeFormulas(definition: Definition, rulesText: string): void {
  for (const [name, formula] of definition.code.formulas) {
    const term = rulesText.includes(name) ? writeExpression(definition, formula, {}) : undefined;
    if (!term) continue;
    const element = declare(definition, definition.element, ["attribute", "attribute"], name, "variable");
    const variable = required(definition.part.machine.variables, name);
    element.words.push(...typing(definition.package, declaredKind(variable)), " = ", ...term.words);
    element.doc = docWith(variable);
  }
}

/** Redefines in a part's usage what its `values`, and those of the parts below it, override. */
export function writeValues(part: ModelPart, usage: Element, definitions: ReadonlyMap<string, Definition>): void {
  const { variables, childNames } = required(definitions, part.typeName);
  for (const [name, value] of part.values)
    addStatementOf(usage, [`attribute :>> ${spellName(required(variables, name).name)} := ${spellValue(value)}`]);
  for (const child of part.parts) {
    const inner = newElement(usage, "statement", [`part :>> ${spellName(required(childNames, child.name))}`]);
    writeValues(child, inner, definitions);
    if (inner.body.length > 0) usage.body.push(inner);
  }
}

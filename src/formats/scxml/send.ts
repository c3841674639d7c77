import type { AnyNode } from "acorn";
import type { Expression, Later, Statement } from "../../model/code/tree.ts";
import { byConstants, withConstantData } from "../ecmascript/by-constants.ts";
import {
  choice,
  constant,
  literal,
  type Meaning,
  onEach,
  operation,
  type Term,
  unknown,
  unreadable,
} from "../ecmascript/meaning.ts";
import { binary } from "../ecmascript/operators.ts";
import { membersOf, pathOf } from "../ecmascript/parse-script.ts";
import { branch, statementsFor } from "../ecmascript/slots.ts";
import type { Translator } from "../ecmascript/translate.ts";
import { cancelAny, delayOf } from "../statechart/delays.ts";
import type { DataModel } from "./data-model.ts";
import { COMMUNICATION_ERROR } from "./events.ts";
import { eventsOf, wordsOf } from "./extensions.ts";
import type { XmlElement } from "./parse-xml.ts";

interface Scope {
  data: DataModel;
  translator: Translator;
}

export const RAISES_ANY: Statement = {
  op: "opaque",
  cause: "only a run can tell which events it raises. Name each in a <raise> or a <send> of its own",
};

const OWN_TYPE = /^(scxml|http:\/\/www\.w3\.org\/TR\/scxml\/#SCXMLEventProcessor)?$/;
/** The recommendation has the times of CSS, in `s` and `ms`. Engines differ in what they make of any other text. */
const TIME = /^\+?(\d+\.?\d*|\.\d+)\s*(m?s)$/;
const CANNOT_SEND: Statement = { op: "fail", message: "the platform cannot send it" };
const UNSEEN = "it sends outside the machine, where that can fail";

/** Each choice in an argument doubles the statements. Past this many ways, an argument with a choice is opaque. */
const MOST_WAYS = 16;
const MOST_TEXTS = 8;

/** What a `<send>` does to its own machine. All its arguments are computed first, and one that throws stops it. */
export function sendOf(element: XmlElement, scope: Scope): Statement[] {
  const { data, translator } = scope;
  const { attributes } = element;
  const meaningOf = (node: AnyNode | undefined): Meaning => (node ? translator.value(node) : unreadable(data.cause));
  // Joined texts are opaque elsewhere, but a delay is often a number and a unit.
  const textOf = (node: AnyNode | undefined): Meaning => {
    if (node?.type !== "BinaryExpression" || node.operator !== "+") return byText(meaningOf(node), data);
    const [left, right] = [node.left, node.right].map((side) => byText(meaningOf(side), data)) as [Meaning, Meaning];
    return onEach(left, (first) =>
      onEach(right, (second) => binary("+", first, second, data.cause) ?? unknown(data.cause)),
    );
  };
  const setting = (key: string): Meaning => {
    const expr = attributes[`${key}expr`];
    const given = key === "event" ? eventsOf(attributes)[0] : attributes[key]?.trim();
    return expr?.trim() ? textOf(data.code.expression(expr)) : constant(given ?? "");
  };
  const fields = fieldsOf(element, data);
  const meanings = [...["event", "target", "type", "delay"].map(setting), ...fields.map(([, node]) => meaningOf(node))];
  const before = [...translator.forgetReached(), ...storeId(attributes.idlocation, scope)];
  let ways = 1;
  const next = (terms: Term[]): Statement[] => {
    for (let meaning = meanings[terms.length]; meaning; meaning = meanings[terms.length]) {
      if (meaning.sort !== "choice" && meaning.sort !== "throws") terms.push(meaning);
      else if (++ways <= MOST_WAYS) return statementsFor(meaning, (term) => next([...terms, term]));
      else return [...statementsFor(meaning, () => []), ...next([...terms, unknown(data.cause)])];
    }
    const [event, target, type, delay] = terms.map((term) =>
      term.sort === "constant" ? String(term.value) : undefined,
    );
    const given = new Map(fields.map(([name], index) => [name, terms[index + 4] as Term]));
    return deliver({ event, target, type, delay }, given, element, scope);
  };
  return [...before, ...next([])];
}

/** What a `<cancel>` does. An id that nothing is waiting under is no error. */
export function cancelOf({ attributes }: XmlElement, { data, translator }: Scope): Statement[] {
  const { sendid = "", sendidexpr = "" } = attributes;
  if (!sendidexpr.trim()) return sendid.trim() ? [{ op: "cancel", id: sendid.trim() }] : [];
  if (holdsOnlyIds(sendidexpr, data)) return [{ op: "cancel", id: idIn(sendidexpr) }];
  const node = data.code.expression(sendidexpr);
  const cause = "only a run can tell which <send> it cancels. Use `sendid`, or a variable that only `idlocation` sets";
  const cancel = (meaning: Meaning): Statement[] =>
    statementsFor(byText(meaning, data), (term) => {
      if (term.sort === "constant") return term.value ? [{ op: "cancel", id: String(term.value) }] : [];
      return term.sort === "nullish" ? [] : cancelAny(data.events.sendIds, cause);
    });
  return node ? translator.evaluate(node, cancel) : cancel(unreadable(data.cause));
}

/** Our name for the item whose id the platform has last put into this location. No `id` holds a space. */
function idIn(location: string): string {
  return `id in ${location.trim()}`;
}

/** Whether it is a variable that starts without an id, and that only sends with a delay set, by `idlocation`. */
function holdsOnlyIds(location: string, { code, variables }: DataModel): boolean {
  const path = location.trim().split(".");
  const { slot, initial } = variables.all.get(path.join(".")) ?? {};
  if (!slot || slot.distrust || variables.early.some((each) => each.slot === slot)) return false;
  const setters = code.elements.filter((each) =>
    code.pathsSetIn(each).some((set) => set.every((key, depth) => key === path[depth])),
  );
  const isTimer = ({ name, attributes }: XmlElement): boolean =>
    name === "send" &&
    attributes.idlocation?.trim() === location.trim() &&
    !attributes.target &&
    !attributes.targetexpr &&
    (attributes.delay ?? attributes.delayexpr) !== undefined;
  return !initial && setters.length > 0 && setters.every(isTimer);
}

/** A variable's value as a choice among the texts that the document gives it. */
function byText(meaning: Meaning, { variables }: DataModel): Meaning {
  return onEach(meaning, (term) => {
    const known = byConstants(term, variables.slotOfLeaf);
    if (known !== term || term.sort !== "text" || term.expression.op !== "name") return known;
    const { expression } = term;
    return [...(variables.slotOfLeaf(expression.names)?.constants ?? [])]
      .filter((text) => typeof text === "string")
      .slice(0, MOST_TEXTS)
      .reduceRight<Meaning>(
        (others, text) => choice(operation("==", expression, literal(text)), constant(text), others),
        term,
      );
  });
}

/** Nothing if it is not known, or is no time. */
function millisecondsOf(delay: string | undefined): number | undefined {
  if (delay === undefined || /^0*$/.test(delay)) return delay === undefined ? undefined : 0;
  const [, number, unit] = TIME.exec(delay.trim()) ?? [];
  return number === undefined ? undefined : Number(number) * (unit === "s" ? 1000 : 1);
}

function laterOf(delay: string, { id, idlocation }: XmlElement["attributes"]): Later {
  if (id?.trim()) return { delay, id: id.trim() };
  return idlocation?.trim() ? { delay, id: idIn(idlocation), takesId: true } : { delay };
}

function fieldsOf({ attributes, children }: XmlElement, { code }: DataModel): [name: string, value?: AnyNode][] {
  const members = (name: string, node?: AnyNode): [string, AnyNode?][] => (node ? membersOf(node, name) : [[name]]);
  return [
    ...wordsOf(attributes.namelist).flatMap((name) => members(name, code.expression(name))),
    ...children.flatMap((child) => {
      const { name = "", expr, location } = child.attributes;
      if (child.name === "param") return members(name, code.expression(expr ?? location ?? ""));
      return child.name === "content" ? members("", code.valueIn(child)) : [];
    }),
  ];
}

function storeId(location: string | undefined, { data }: Scope): Statement[] {
  if (!location) return [];
  const node = data.code.expression(location);
  const slot = data.variables.slotAt((node && pathOf(node)) ?? []);
  return (
    slot?.assign(unknown("the platform chooses the id of a <send>")) ?? statementsFor(unreadable(data.cause), () => [])
  );
}

/** Each of the settings is absent if only a run can tell it. */
function deliver(
  { event, target, type, delay }: Partial<Record<"event" | "target" | "type" | "delay", string>>,
  fields: Map<string, Term>,
  { attributes, position }: XmlElement,
  { data: { events, variables } }: Scope,
): Statement[] {
  const maybe = (statements: Statement[], cause = UNSEEN): Statement[] => {
    const isUsual: Expression = { op: "opaque", cause };
    return branch(isUsual, [], statements);
  };
  const isOwnType = type !== undefined && OWN_TYPE.test(type);
  const isOwnTarget = target === "" || target === "#_internal";
  const mayFail = maybe([CANNOT_SEND]);
  const mayBeLost = events.isHeard(COMMUNICATION_ERROR)
    ? maybe([{ op: "raise", event: COMMUNICATION_ERROR, data: [] }])
    : [];
  if (target !== undefined && !(isOwnTarget && (isOwnType || type === undefined))) {
    if (isOwnType && target.startsWith("#_")) return mayBeLost;
    // Few platforms know a type or a target that is no address.
    const isOdd = isOwnType ? !target.includes(":") : type !== undefined && !/[:a-z]/i.test(type);
    return isOdd ? branch({ op: "opaque", cause: UNSEEN }, [CANNOT_SEND]) : [...mayFail, ...mayBeLost];
  }

  const doubts = isOwnType && isOwnTarget ? [] : [...mayFail, ...mayBeLost];
  const milliseconds = millisecondsOf(delay);
  const isAtOnce = milliseconds === 0;
  if (event === undefined) {
    if (isAtOnce) return [...doubts, RAISES_ANY];
    events.noteUntimed(undefined, position);
    return doubts;
  }
  if (event === "") return mayFail;
  const data = events.give(event, position, fields);
  if (target !== "#_internal" && isAtOnce) events.noteSent(event);
  if (!isAtOnce) {
    const time = milliseconds !== undefined && doubts.length === 0 && target === "" && delayOf(milliseconds);
    if (!time) {
      events.noteUntimed(event, position);
      return doubts;
    }
    const later = laterOf(time, attributes);
    events.noteTimed(event, position, later.id);
    return withConstantData({ op: "send", kind: event, data, part: [], isDirect: true, later }, variables.slotOfLeaf);
  }
  const raise: Statement = { op: "raise", event, data };
  const send: Statement = { op: "send", kind: event, data, part: [], isDirect: true };
  if (doubts.length === 0) return [target === "" ? send : raise];
  const cause = "only a run can tell where it sends. Give the <send> a plain `target` and `type`";
  return [...doubts, ...branch({ op: "opaque", cause }, [send], maybe([raise], cause))];
}

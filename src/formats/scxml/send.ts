import type { AnyNode } from "acorn";
import type { Expression, Statement } from "../../model/code/tree.ts";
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
import { membersOf, pathOf } from "../ecmascript/parse-script.ts";
import { branch, statementsFor } from "../ecmascript/slots.ts";
import type { Translator } from "../ecmascript/translate.ts";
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
const NO_DELAY = /^(0*\.?0+\s*m?s|0)?$/;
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
  const setting = (key: string): Meaning => {
    const expr = attributes[`${key}expr`];
    const given = key === "event" ? eventsOf(attributes)[0] : attributes[key]?.trim();
    return expr?.trim()
      ? onEach(meaningOf(data.code.expression(expr)), (term) => byText(term, data))
      : constant(given ?? "");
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

/** A variable's value as a choice among the texts that the document gives it. */
function byText(term: Term, { variables }: DataModel): Meaning {
  if (term.sort !== "text") return term;
  const { expression } = term;
  return variables
    .textsOf(expression)
    .slice(0, MOST_TEXTS)
    .reduceRight<Meaning>(
      (others, text) => choice(operation("==", expression, literal(text)), constant(text), others),
      term,
    );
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
  { position }: XmlElement,
  { data: { events } }: Scope,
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
  const isAtOnce = delay !== undefined && NO_DELAY.test(delay);
  // Whichever event comes after a delay can come as an input too.
  if (event === undefined) return isAtOnce ? [...doubts, RAISES_ANY] : doubts;
  if (event === "") return mayFail;
  const data = events.give(event, position, fields);
  if (target !== "#_internal") events.noteSent(event);
  if (!isAtOnce) {
    events.noteDelayed(event, position);
    return doubts;
  }
  const raise: Statement = { op: "raise", event, data };
  const send: Statement = { op: "send", kind: event, data, part: [], isDirect: true };
  if (doubts.length === 0) return [target === "" ? send : raise];
  const cause = "only a run can tell where it sends. Give the <send> a plain `target` and `type`";
  return [...doubts, ...branch({ op: "opaque", cause }, [send], maybe([raise], cause))];
}

import { EXECUTION_ERROR } from "../../model/bundle.ts";
import { parseExpression } from "../../model/code/parse.ts";
import { printExpression } from "../../model/code/print.ts";
import { CodeFault, inQuotes, isPlainName } from "../../model/code/tokens.ts";
import { type Expression, nodesOf } from "../../model/code/tree.ts";
import { and, asExpression, not, or } from "../ecmascript/meaning.ts";
import type { DataModel, Site } from "./data-model.ts";

/** What a `cond` means. With neither of its keys, it is an external guard. */
export interface Cond {
  holds_when?: string;
  isOpaque?: boolean;
  /** The external guards that it names. */
  guards?: string[];
}

export function readCond(cond: string, site: Site, data: DataModel): Cond {
  const ofStates = stateTestsIn(cond, data);
  if (ofStates !== undefined) return { holds_when: ofStates };
  const { code, events, cause } = data;
  const node = code.expression(cond);
  const isName = node ? node.type === "Identifier" : code.isNull && isPlainName(cond);
  if (isName && data.isFree(node?.type === "Identifier" ? node.name : cond)) return {};
  const guards = node ? data.guardsIn(node) : [];
  const opaque: Expression = { op: "opaque", cause };
  const { holds, fails } = node
    ? data.translatorAt({ ...site, guards: new Set(guards) }).guard(node)
    : { holds: opaque, fails: not(opaque) };
  const isOpaque = nodesOf(asExpression(holds)).some(({ op }) => op === "opaque");
  // A document that waits for its code to fail is no sketch.
  if (isOpaque && code.isSketch && !events.awaitsFailure && !/\b(_event|In)\b/.test(cond)) return {};
  // One that fails is false. The error that it queues matters only if some transition would take that.
  const failing = events.isHeard(EXECUTION_ERROR) && fails !== false;
  const failure: Expression = { op: "fail", message: "the code throws" };
  // `and` with false is folded to false, which would lose the failure.
  const checked = holds === false ? and(fails, failure) : and(or(not(fails), failure), holds);
  const whole = failing ? checked : holds;
  const text = printExpression(asExpression(whole));
  const holds_when = withinLimits(() => parseExpression(text)) ? text : printExpression(opaque);
  return { holds_when, isOpaque, guards: guards.map(({ name }) => name) };
}

const TOKEN = /\s*(?:In\(\s*(?:'([^']*)'|"([^"]*)"|([\w.-]+))\s*\)|(&&|\|\||[!()]|\b(?:and|or|not)\b))/y;
const WORDS = new Map([
  ["&&", "and"],
  ["||", "or"],
  ["!", "not"],
]);

/** Our condition, if it is made only of `In()` tests of known states. Every data model has those, in its own spelling. */
export function stateTestsIn(cond: string, data: DataModel): string | undefined {
  const words: string[] = [];
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < cond.length; ) {
    const match = TOKEN.exec(cond);
    if (!match) return undefined;
    const [, single, double, bare, operator = ""] = match;
    const id = single ?? double ?? bare;
    if (id !== undefined && (!data.hasState(id) || (bare !== undefined && data.code.declared.has(bare))))
      return undefined;
    words.push(id === undefined ? (WORDS.get(operator) ?? operator) : inQuotes(id));
  }
  const tree = withinLimits(() => parseExpression(words.join(" ")));
  return tree && nodesOf(tree).every((node) => node.op !== "name" || node.isQuoted) ? words.join(" ") : undefined;
}

/** Nothing if our own parser refuses it. */
export function withinLimits<Tree>(parse: () => Tree): Tree | undefined {
  try {
    return parse();
  } catch (thrown) {
    if (thrown instanceof CodeFault) return undefined;
    throw thrown;
  }
}

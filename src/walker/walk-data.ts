import type { Variable } from "../model/bundle.ts";
import { printExpression, printStatement } from "../model/code/print.ts";
import { blocksOf, type Expression, expressionsOf, nodesOf, type Statement, statementsIn } from "../model/code/tree.ts";
import { compareText } from "../model/collections.ts";
import type { FlowNode } from "../model/flow-graph.ts";
import { idPrefix, idSuffix } from "../model/ids.ts";
import type { Machine } from "../model/machine.ts";
import { shownName } from "../model/namespace.ts";
import { declaredKind } from "../model/values.ts";
import type { VariableRecord } from "../records/behavior-records.ts";
import type { PartOutline } from "../records/outline.ts";

/** By name, each with the value at which it starts in this part. */
export function walkVariables(part: PartOutline, variables: readonly Variable[]): VariableRecord[] {
  const prefix = idPrefix(part.id);
  const given = new Map(part.values);
  return variables
    .map((variable): VariableRecord => {
      const { name, range = null, values = null, unit = null, external = false, doc = null } = variable;
      const initial = given.has(name) ? given.get(name) : variable.initial;
      return {
        stable_id: prefix + idSuffix("variable", name),
        name,
        owner_stable_id: part.id,
        parent_part: part.name,
        type: declaredKind({ ...variable, initial: initial ?? variable.initial }) ?? null,
        initial: initial ?? null,
        range,
        values,
        unit,
        external,
        doc,
      };
    })
    .sort((a, b) => compareText(a.name, b.name));
}

/** How many statements can be read in an action's own box, and beside an arrow or in a state. */
const MOST_LINES = { box: 8, label: 3 };
const LONGEST_LINE = 100;
const MOST_NAMES = 6;

/** What these actions set, as lines for a picture. Nothing if they set no variable. */
export type SetsOf = (actions: readonly FlowNode[], room: keyof typeof MOST_LINES) => string[] | undefined;

/** What one action sets. Each list ends one past the most that can be shown. */
interface Setting {
  lines: string[];
  names: string[];
  isOpaque: boolean;
  /** The action's own name says it already, as that of SCXML's `<assign>` does. */
  isInName: boolean;
}

/**
 * Where the statements would not fit, or stand for code that cannot be read, one line names the variables. So a long
 * `do` is not copied to each of its uses.
 */
export function describeSets({ statements, semantics }: Machine): SetsOf {
  const byAction = new Map<FlowNode, Setting>();
  for (const [action, { tree }] of statements) {
    const kept = thatSet(tree);
    const all = statementsIn(kept);
    const names = [...new Set(all.flatMap((each) => (each.op === "assign" ? printExpression(each.target) : [])))];
    if (names.length === 0) continue;
    const words = new Set(shownName(action).split(/[^\w.$]+/));
    byAction.set(action, {
      lines: kept.slice(0, MOST_LINES.box + 1).map(printStatement),
      names: names.slice(0, MOST_NAMES + 1),
      isOpaque: all.flatMap(expressionsOf).some((each) => nodesOf(each).some(({ op }) => op === "opaque")),
      isInName: semantics === "scxml" && names.every((name) => words.has(name)),
    });
  }
  return (actions, room) => {
    if (byAction.size === 0) return undefined;
    const settings = actions
      .flatMap((action) => byAction.get(action) ?? [])
      .filter(({ isInName }) => room === "box" || !isInName);
    if (settings.length === 0) return undefined;
    const lines = settings.flatMap((each) => each.lines);
    const isOpaque = settings.some((each) => each.isOpaque);
    const fits = lines.length <= MOST_LINES[room] && lines.every((line) => line.length <= LONGEST_LINE);
    if (fits && !isOpaque) return lines;
    const names = [...new Set(settings.flatMap((each) => each.names))];
    const listed = [...names.slice(0, MOST_NAMES), ...(names.length > MOST_NAMES ? ["…"] : [])];
    return [`${isOpaque ? "may set" : "sets"} ${listed.join(", ")}`];
  };
}

/** The assignments, with the `if` around each and the `let` that it may read. */
function thatSet(statements: readonly Statement[]): Statement[] {
  const kept = statements.flatMap((statement): Statement | Statement[] => {
    if (statement.op === "assign" || statement.op === "let") return statement;
    if (statement.op === "try") {
      const [body = [], handler = []] = blocksOf(statement).map(thatSet);
      return handler.length > 0 ? { op: "try", body, handler } : body;
    }
    if (statement.op !== "if") return [];
    const { condition } = statement;
    const then = thatSet(statement.then);
    const otherwise = thatSet(statement.otherwise);
    if (then.length > 0) return { op: "if", condition, then, otherwise };
    if (otherwise.length === 0) return [];
    return { op: "if", condition: { op: "not", operands: [condition] }, then: otherwise, otherwise: [] };
  });
  return kept.slice(0, kept.findLastIndex(({ op }) => op !== "let") + 1);
}

/** Why some code cannot be read takes a sentence, which is too long for a picture. */
export function withoutCauses(expression: Expression): Expression {
  if (expression.op === "opaque") return { op: "opaque", cause: "…" };
  return "operands" in expression ? { ...expression, operands: expression.operands.map(withoutCauses) } : expression;
}

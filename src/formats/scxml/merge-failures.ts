import { type Expression, nodesOf, type Statement } from "../../model/code/tree.ts";
import { THROWS } from "../ecmascript/translate.ts";

// A search tries both sides of each opaque branch, so twenty in a row are a million ways to a few results.

/** Statements stand inside each other at most this deep, which keeps them within our limit. */
const DEEPEST = 40;

/** The same statements, with one branch in place of each row of them that does nothing but perhaps fail. */
export function mergeFailures(statements: readonly Statement[]): Statement[] {
  const merged: Statement[] = [];
  let isInRow = false;
  for (const statement of statements) {
    const doubt = statement.op === "if" && onlyFails(statement) && !alwaysFails(statement) && doubtIn(statement);
    if (doubt && !isInRow) merged.push({ op: "if", condition: doubt, then: [], otherwise: [THROWS] });
    else if (!doubt && statement.op === "if")
      merged.push({ ...statement, then: mergeFailures(statement.then), otherwise: mergeFailures(statement.otherwise) });
    else if (!doubt) merged.push(statement);
    isInRow = Boolean(doubt);
  }
  return merged;
}

/** Runs `statement` once for each of these tests that fails. Only the count matters, so the first that holds ends it. */
export function onceForEachFailing(tests: readonly Expression[], statement: Statement): Statement[] {
  const statements: Statement[] = [];
  let block = statements;
  for (const [index, condition] of tests.entries()) {
    const otherwise = [statement];
    (index % DEEPEST === 0 ? statements : block).push({ op: "if", condition, then: [], otherwise });
    block = otherwise;
  }
  return statements;
}

function doubtIn({ condition }: Extract<Statement, { op: "if" }>): Expression | undefined {
  return nodesOf(condition).find(({ op }) => op === "opaque");
}

/** Whether it fails or does nothing, and only opaque code decides which. */
function onlyFails(statement: Statement): boolean {
  if (statement.op !== "if") return statement.op === "fail";
  const isOpaque = nodesOf(statement.condition).every(({ op }) => ["opaque", "and", "or", "not"].includes(op));
  return isOpaque && [...statement.then, ...statement.otherwise].every(onlyFails);
}

function alwaysFails(statement: Statement): boolean {
  if (statement.op !== "if") return statement.op === "fail";
  return statement.then.some(alwaysFails) && statement.otherwise.some(alwaysFails);
}

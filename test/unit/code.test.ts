import { describe, expect, it } from "vitest";
import { readCondition } from "../../src/model/code/bind-code.ts";
import { parseExpression, parseStatements } from "../../src/model/code/parse.ts";
import { printExpression, printStatements } from "../../src/model/code/print.ts";
import { ARITHMETIC, COMPARISONS } from "../../src/model/code/tree.ts";
import { resolveCheckedType } from "../../src/model/resolve-type.ts";
import { onePart, typeOf } from "../support/models.ts";
import { seededRandom } from "../support/random-models.ts";

/** The tree as a Lisp would write it. */
function nested(tree) {
  if (tree.op === "name") return tree.names.join("/");
  return tree.operands ? `(${tree.op} ${tree.operands.map(nested).join(" ")})` : JSON.stringify(tree.value);
}

/** Without its places in the text, and without what is unset. */
const bare = (tree) =>
  JSON.parse(
    JSON.stringify(tree, (key, value) => (["at", "end"].includes(key) || value === false ? undefined : value)),
  );

it.each([
  ["a or b and not c", "(or a (and b (not c)))"],
  ["(a OR b) And c", "(and (or a b) c)"],
  ["not a == b", "(not (== a b))"],
  ["a + b * c < d - e - f", "(< (+ a (* b c)) (- (- d e) f))"],
  ["a / b % c * d", "(* (% (/ a b) c) d)"],
  ["-a * -2", "(* (negate a) -2)"],
  ["a-1>=.5e1", "(>= (- a 1) 5)"],
  ["min(a, abs(b), 3) != max(c)", "(!= (min a (abs b) 3) (max c))"],
  ['pump."two words".3rd = on', "(== pump/two words/3rd on)"],
  ["not=not", "(== not not)"],
  [String.raw`a == 'it\'s'`, '(== a "it\'s")'],
])("reads %s as %s", (text, tree) => {
  expect(nested(parseExpression(text))).toBe(tree);
});

it("reads statements on lines or after semicolons, without their comments", () => {
  const text = `
    let y = x + 1 # not := this
    send low-level(left: y, why: "#1") via pump.out; send ping to self
    if y > 1 { raise done.up(y) } else if y > 0 { fail 'no' }
    send := 2`;
  expect(printStatements(parseStatements(text))).toBe(
    'let y = x + 1; send "low-level"(left: y, why: "#1") via pump.out; send ping to self; if y > 1 { raise done.up(y) } else { if y > 0 { fail "no" } }; send := 2',
  );
});

it.each([
  [parseExpression, "a and", 5, "found the end"],
  [parseExpression, "(a or b", 7, "`)`"],
  [parseExpression, "a && b", 2, "Write `and`."],
  [parseExpression, 'a == "b', 5, "the quote is never closed"],
  [parseExpression, "two words", 4, "double quotes"],
  [parseExpression, "a < 1e999", 4, "too large"],
  [parseStatements, "if a { x := 1", 13, "`}`"],
  [parseStatements, "x := 1 }", 7, "a statement"],
  [parseStatements, "send a(b: 1, b: 2)", 13, "given twice"],
  [parseStatements, "let and = 1", 4, "a name"],
  [parseStatements, "fail", 4, "a text in quotes"],
])("%# refuses a text at the token that is wrong", (parse, text, at, cause) => {
  expect(() => parse(text)).toThrow(expect.objectContaining({ at, message: expect.stringContaining(cause) }));
});

describe("printing", () => {
  const WORDS = [
    "a",
    "b2",
    "é",
    "$",
    "and",
    "not",
    "if",
    "send",
    "via",
    "to",
    "self",
    "min",
    "x y",
    'q"\\',
    "1",
    "a-b",
    "#",
  ];

  function generator(seed) {
    const random = seededRandom(seed);
    const pick = (list) => list[random.int(list.length)];
    const some = (least, make) => Array.from({ length: least + pick([0, 1, 2]) }, make);
    const name = () => ({
      op: "name",
      names: [pick(["a", "if", "let", "to", "min", "else1"]), ...some(0, () => pick(WORDS))],
    });
    function expression(depth) {
      const inner = () => expression(depth - 1);
      const leaves = [
        name,
        () => ({ op: "literal", value: pick([0, -3, 1.5, 1e21, 1e-7]) }),
        () => ({ op: "opaque", cause: pick(WORDS) }),
      ];
      const operations = [
        () => ({ op: pick([...ARITHMETIC, ...COMPARISONS]), operands: [inner(), inner()] }),
        () => ({ op: pick(["min", "max"]), operands: some(1, inner) }),
        // `(a or b) or c` is printed without its brackets, so the first operand is a name.
        () => ({ op: pick(["and", "or"]), operands: [name(), ...some(1, inner)] }),
        () => ({ op: pick(["not", "abs"]), operands: [inner()] }),
        () => ({ op: "negate", operands: [{ op: "+", operands: [inner(), inner()] }] }),
      ];
      return pick(depth > 0 ? [...leaves, ...operations, ...operations] : leaves)();
    }
    const data = () =>
      pick([
        [],
        [["", expression(1)]],
        [
          [pick(WORDS), expression(1)],
          ["other", expression(1)],
        ],
      ]);
    function statement(depth) {
      const block = () => (depth > 0 ? some(0, () => statement(depth - 1)) : []);
      const way = () =>
        pick([
          { part: [] },
          { part: some(0, () => pick(WORDS)), ...pick([{ port: pick(WORDS) }, { isDirect: true }]) },
        ]);
      return pick([
        () => ({ op: "assign", target: name(), value: expression(2) }),
        () => ({ op: "let", name: "y", value: expression(2) }),
        () => ({ op: "send", kind: pick(WORDS), data: data(), ...way() }),
        () => ({ op: "raise", event: pick(WORDS), data: data() }),
        () => ({ op: "fail", message: pick(WORDS) }),
        () => ({ op: "if", condition: expression(2), then: block(), otherwise: block() }),
      ])();
    }
    return { expression: () => expression(4), statements: () => some(1, () => statement(2)) };
  }

  it("gives a text that reads into the same tree", () => {
    const seeds = 500;
    expect.assertions(2 * seeds);
    for (let seed = 0; seed < seeds; seed++) {
      const random = generator(seed);
      const expression = random.expression();
      const statements = random.statements();
      expect(bare(parseExpression(printExpression(expression))), printExpression(expression)).toEqual(expression);
      expect(bare(parseStatements(printStatements(statements))), printStatements(statements)).toEqual(statements);
    }
  });
});

it.each([
  ["door-1=half-open", '"door-1"="half-open"'],
  ["door-1 != 2", 'not "door-1"="2"'],
  ["half-open and 2", 'in("half-open") and in("2")'],
  ["a-b > 0", "a - b > 0"],
  ["door-1 = 'half-open' or a == b", '"door-1"="half-open" or a == b'],
])("binds %s to the parts and states that have such names", (text, bound) => {
  const type = typeOf(onePart({ states: ["half-open", "2"], variables: ["a", "b"] }));
  const leaf = { machine: resolveCheckedType(type).machine, children: new Map() };
  const diagnostics = [];
  const condition = readCondition({ ...leaf, children: new Map([["door-1", leaf]]) }, text, [], diagnostics);
  expect(diagnostics).toEqual([]);
  expect(printExpression(condition)).toBe(bound);
});

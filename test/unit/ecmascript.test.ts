import { describe, expect, it } from "vitest";
import { asExpression, constant, unknown } from "../../src/formats/ecmascript/meaning.ts";
import { parseScript, parseScriptExpression, SCRIPT_LIMITS } from "../../src/formats/ecmascript/parse-script.ts";
import { Slot, settle } from "../../src/formats/ecmascript/slots.ts";
import { Translator } from "../../src/formats/ecmascript/translate.ts";
import { printExpression, printStatements } from "../../src/model/code/print.ts";

const VALUES = { n: [1], m: [2], ok: [true], text: ["a"], maybe: [undefined, 1] };

/** Runs `use` until the variables have settled. `event.x` is an input, and `loose` is at times opaque. */
function translated(use) {
  const slots = new Map([["event.x", new Slot(["event", "x"], true)]]);
  for (const [name, values] of Object.entries({ ...VALUES, loose: [1] })) {
    slots.set(name, new Slot([name]));
    for (const value of values) slots.get(name).admit(constant(value));
  }
  slots.get("loose").admit(unknown("?"));
  const translator = new Translator({
    cause: "?",
    read: (path) => slots.get(path.join("."))?.read(),
    target: (path) => slots.get(path.join(".")),
    reach: () => [slots.get("m")],
  });
  return settle(
    () => slots.values(),
    () => use(translator),
  );
}

describe("ECMAScript as our code", () => {
  it.each([
    ["n < 3 && !ok || text === 'b'", 'n < 3 and not ok or text == "b"'],
    ["n && text", 'n != 0 and text != ""'],
    ["n == '2'", "n == 2"],
    ["n === '2'", "false"],
    ["maybe === undefined", "maybe == null"],
    ["maybe === null", "false"],
    ["maybe > 1", "maybe != null and maybe > 1"],
    ["typeof maybe !== 'undefined'", "maybe != null"],
    ["Math.max(n, 2) > -Math.abs(m)", "max(n, 2) > -abs(m)"],
    ["event.x >= 18", "event.x >= 18"],
    ["typeof event.x == 'undefined'", "event.x == null"],
    ["event.x === 1 || event.x === 'auto'", expect.stringMatching(/^opaque.*used as more than one kind/)],
    ["text + 'b' == 'ab'", 'opaque("?")'],
    ["loose === 'a'", 'loose != loose and opaque("?")'],
  ])("reads the condition %s", (code, ours) => {
    const { holds, fails } = translated((translator) => translator.guard(parseScriptExpression(code)));
    expect([printExpression(asExpression(holds)), fails]).toEqual([ours, false]);
  });

  it.each([
    ["n++; m -= n", "n := n + 1; m := m - n"],
    ["n = ok ? 1 : 2", "if ok { n := 1 } else { n := 2 }"],
    ["if (n > 1) text = 'a' + 1; else { ok = n == m }", 'if n > 1 { text := "a1" } else { ok := n == m }'],
    ["n = maybe ?? 5", "if maybe == null { n := 5 } else { n := maybe }"],
    ["n = f()", 'm := opaque("?"); if opaque("?") { n := opaque("?") } else { fail "the code throws" }'],
  ])("reads the statements %s", (code, ours) => {
    expect(printStatements(translated((translator) => translator.statements([parseScript(code)])))).toBe(ours);
  });

  it("parses nothing that is past a limit, or is more than one expression", () => {
    const texts = ["1".repeat(SCRIPT_LIMITS.characters), `${"[".repeat(50_000)}`, `1${"+1".repeat(300)}`, "a) + (b"];
    expect(texts.map(parseScriptExpression)).toEqual(texts.map(() => undefined));
  });
});

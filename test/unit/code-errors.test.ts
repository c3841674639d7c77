import { load } from "js-yaml";
import { describe, expect, it } from "vitest";
import { DIALER } from "../support/dialer.ts";
import { connect, onePart, prepare, system } from "../support/models.ts";

/** The one error of a text, with what stands in the text from its line and column on. */
function faultIn(text) {
  const { errors } = prepare(text);
  expect(errors).toHaveLength(1);
  const [{ line, column, message, code }] = errors;
  return { code, message, rest: text.split("\n")[line - 1].slice(column - 1) };
}

const withAction = (spelled, before = "") => `${before}types:
  T:
    variables: [{name: tries, initial: 0}, {name: note, initial: x}]
    actions:
      - name: count
        ${spelled}
root: {name: M, type: T}
`;

describe("the place of a fault in code", () => {
  it.each(
    Object.entries({
      plain: "do: tries := tires + 1",
      "plain, over lines": "do: tries := 1\n\n          tries := 2 *\n          tires",
      "single-quoted": "do: 'note := ''it''; tries := tires'",
      "double-quoted": String.raw`do: "note := \"\u00e9\U0001F600\x41\\\\\"\n\ttries :=\u0020tires"`,
      "double-quoted, over lines": 'do: "tries := \\\n          1 +\n          tires"',
      block:
        'do: | # tires\n          # tires\n          note := "😀\\n"\n\n          if true {\n            tries := tires\n          }',
      "block with an indent": "do: |2-\n            tries := 1\n          tries := tires",
      folded: "do: >\n          tries := 1\n          tries :=\n\n            tires",
      "tagged and anchored": "do: !!str &code tries := tires",
      "under a key in another case": "Do: tries := tires",
    }),
  )("is the token's in a YAML scalar that is %s", (_, spelled) => {
    for (const text of [withAction(spelled), withAction(spelled).replaceAll("\n", "\r\n")]) {
      const { errors } = prepare(text);
      const before = text.slice(0, text.lastIndexOf("tires")).split("\n");
      expect(errors).toMatchObject([{ line: before.length, column: before.at(-1).length + 1 }]);
      expect(errors[0].message).toContain('no variable "tires". Did you mean "tries"?');
    }
  });

  it("is where an alias or a merge key has it from", () => {
    const shared = "x-shared: [&text 'tries := tires', &other {do: 'tries := 1 + tires'}]\n";
    expect(faultIn(withAction("do: *text", shared)).rest).toMatch(/^tires', &other/);
    expect(faultIn(withAction("<<: *other", shared)).rest).toBe("tires'}]");
    expect(faultIn(withAction("<<: [{doc: a}, *other]", shared)).rest).toBe("tires'}]");
    expect(faultIn(withAction("<<: *other\n        do: tries := 1 + tires", shared)).rest).toBe("tires");
  });

  it("is the token's in JSON, after escapes", () => {
    const spelled = String.raw`"note := \"\u00e9\ud83d\ude00\/\\\\\"\n\ttries := tires"`;
    const text = JSON.stringify(load(withAction("do: CODE")), null, 2).replace('"CODE"', spelled);
    expect(faultIn(text).rest).toBe('tires"');
  });

  it("is just after code that ends too soon", () => {
    expect(faultIn(withAction('do: "tries := 1 +  " # here')).rest).toBe('  " # here');
  });

  it("is the file's own in a Markdown block", () => {
    expect(faultIn(`# Title\n\n\`\`\`yaml\n${withAction("do: tries := tires")}\`\`\`\n`).rest).toBe("tires");
  });
});

it.each([
  ["signal > 20", "singal > 20", "singal", 'no variable "singal". Did you mean "signal"?'],
  ["event.urgent", "event.urgnet", "event.urgnet", 'no field "urgnet". Did you mean "urgent"?'],
  ["event.urgent", "event", "event,", "has fields. Write event.FIELD."],
  ["event.urgent", "tries", "tries,", "expected true or false, and tries is a number."],
  ["event.urgent", "may_rerty", "may_rerty", 'Did you mean "may_retry"?'],
  ["20 or", "20 ||", "||", "Write `or`."],
  ["signal > 20", "0 < signal < 20", "< 20", "join two comparisons with `and`."],
  ["tries < limit", "tries < limt", "limt", 'Did you mean "limit"?'],
  ["tries < limit", "tries < true", "true", "expected a number, and true is true or false."],
  ["tries < limit", "mn(tries) < limit", "mn(", 'no function "mn". Did you mean "min"?'],
  ["never: tries > 3", "never: tries > 3 and faild", "faild", 'Did you mean "failed"?'],
  ["never: tries > 3", "never: event.urgent", "event.urgent", "no event is at hand"],
  ["tries := 0", "tries = 0", "= 0", "expected `:=`, which sets a variable"],
  ["tries := 0", "signal := 0", "signal := 0", '"signal" is external'],
  ["tries := 0", "tries := 'none'", "'none'", 'expected a number, and "none" is a text.'],
  ["tries == limit", "tries == limti", "limti", 'Did you mean "limit"?'],
  ["raise noted", "rase noted", "rase", 'Did you mean "raise"?'],
  [
    "raise noted",
    "raise dial(urgnet: true)",
    "urgnet",
    '"dial" of "Dialer" has no field "urgnet". Did you mean "urgent"?',
  ],
  ["raise noted", "raise dial(urgent: 1)", "1)", "expected true or false, and 1 is a number."],
  ["raise noted", "send dial(true) to self", "true)", "has fields. Name one, as in `urgent: …`."],
])("says where and why `%s` may not become `%s`, in YAML and in JSON", (right, wrong, token, cause) => {
  const yaml = DIALER.replace(right, wrong);
  const { message, rest } = faultIn(yaml);
  expect(message).toContain(cause);
  expect(rest.slice(0, token.length)).toBe(token);
  const inJson = faultIn(JSON.stringify(load(yaml), null, 2));
  expect(inJson.message).toBe(message);
  expect(inJson.rest.replace('"', ",").slice(0, token.length)).toBe(token);
});

describe("an item's data", () => {
  const messagesFor = (code) => {
    const parts = {
      sensor: { actions: [{ name: "tell", do: code }] },
      relay: {},
      screen: {
        events: [
          { name: "reading", fields: [{ name: "level", type: "number" }] },
          { name: "mode", values: ["a"] },
          "free",
        ],
      },
    };
    const edges = [connect("sensor.out", "relay.through"), connect("relay.through", "screen.in")];
    const { errors = [] } = prepare(
      system(parts, { edges: [...edges, connect("sensor.spare", "screen.in", "other")] }),
    );
    return errors.map(({ message }) => message.replace(/^At .*?: /, ""));
  };

  it("must fit what each receiver declares, however far it is passed on", () => {
    const wrongName = 'the event "reading" of "screen" has no field "levle". Did you mean "level"?';
    expect(messagesFor("send reading(levle: 1) via out")).toEqual([wrongName]);
    expect(messagesFor("send reading(level: 1); send reading(levle: 1)")).toEqual([wrongName]);
    expect(messagesFor("send reading(level: 'high')")).toEqual(['expected a number, and "high" is a text.']);
    expect(messagesFor("send mode(to: 'a')")).toEqual([
      'the event "mode" of "screen" has no field "to". Its data is one value, with no name.',
    ]);
  });

  it("is free where nothing is declared, or where the item does not arrive", () => {
    expect(messagesFor("send free(any: 1); send mode('a'); send reading; send reading(level: null)")).toEqual([]);
    expect(messagesFor("send reading(levle: 1) via spare")).toEqual([]);
  });
});

it.each(
  [
    ["a or ".repeat(1_200_000), "too many characters"],
    [`${"(".repeat(200)}a${")".repeat(200)}`, "nested more than 100"],
    [`${"not ".repeat(200)}a`, "nested more than 100"],
    [`${"1 + ".repeat(2000)}1 > 0`, "too many arithmetic signs"],
  ].map(([text, cause]) => ({ text, cause })),
)("refuses a condition with the cause $cause", ({ text, cause }) => {
  const { errors } = prepare(onePart({ states: ["a"], rules: [{ name: "r", never: text }] }));
  expect(errors).toMatchObject([{ code: "limit-exceeded", message: expect.stringContaining(cause), line: 1 }]);
});

import type { Variable } from "../../model/bundle.ts";
import { asPlainName } from "../../model/code/tokens.ts";
import { type Comparison, type Expression, joined } from "../../model/code/tree.ts";
import { append, groupBy, required } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import { kindOfValue, type Value, type ValueKind } from "../../model/values.ts";
import type { GuardTest, KeyTest } from "./guard-tests.ts";

const FALSY: Record<ValueKind, Value> = { boolean: false, number: 0, text: "" };
const UNREAD = "the guard does more than compare keys of `context` with constants. Write it so that it does only that";

const literal = (value: Value): Expression => ({ op: "literal", value });

interface Key {
  variable: Variable;
  /** The texts with which it is compared. */
  texts: string[];
  /** The tested keys inside it. Where one of them is set, this one is a mapping. */
  inner: string[];
}

/** The keys of an agent's context that its guards test, as external variables. A missing key is null. */
export class ContextVariables {
  readonly #keys = new Map<string, Key>();

  constructor(tests: readonly KeyTest[]) {
    const byKey = groupBy(tests, ({ key }) => key);
    const inner = new Map<string, string[]>();
    for (const key of byKey.keys())
      for (const { index } of key.matchAll(/\./g)) append(inner, key.slice(0, index), key);
    const taken = new Set(byKey.keys());
    for (const [key, own] of byKey) {
      const values = own.flatMap((test) => ("value" in test && test.value !== null ? [test.value] : []));
      const kinds = new Set(values.map(kindOfValue));
      if (kinds.size === 0 && own.some(({ op }) => op === "truthy")) kinds.add("boolean");
      this.#keys.set(key, {
        variable: {
          name: variableName(key, taken),
          type: kinds.size === 1 ? [...kinds][0] : undefined,
          external: true,
        },
        texts: [...new Set(values.filter((value) => typeof value === "string"))],
        inner: inner.get(key) ?? [],
      });
    }
  }

  variableOf(key: string): Variable {
    return required(this.#keys, key).variable;
  }

  condition(test: GuardTest): Expression {
    switch (test.op) {
      case "constant":
        return literal(test.value);
      case "unread":
        return { op: "opaque", cause: UNREAD };
      case "not":
      case "and":
      case "or": {
        const operands = test.operands.map((each) => this.condition(each));
        if (operands.length === 0) return literal(test.op === "and");
        return test.op === "not" ? { op: "not", operands } : joined(test.op, operands);
      }
      default:
        return this.#keyCondition(test);
    }
  }

  /** As in the framework, a missing key passes no comparison, not even `!=`. */
  #keyCondition(test: KeyTest): Expression {
    const { variable, texts, inner } = required(this.#keys, test.key);
    const compared = (op: Comparison, value: Value, key = test.key): Expression => ({
      op,
      operands: [{ op: "name", names: this.variableOf(key).name.split(".") }, literal(value)],
    });
    const innerSet = inner.map((key) => compared("!=", null, key));
    const exists = joined("or", [compared("!=", null), ...innerSet]);
    const ifPlain = (...terms: Expression[]): Expression =>
      joined("and", [compared("!=", null), ...inner.map((key) => compared("==", null, key)), ...terms]);
    const differs = (values: Value[]): Expression =>
      joined("or", [
        ...innerSet,
        joined(
          "and",
          [null, ...values].map((value) => compared("!=", value)),
        ),
      ]);

    switch (test.op) {
      case "exists":
        return exists;
      case "truthy":
        return differs(variable.type ? [FALSY[variable.type]] : Object.values(FALSY));
      case "contains": {
        const cause = `\`contains\` is decided only for the texts that guards name. Compare ${quote(test.key)} with \`eq\` or \`in\``;
        const known = variable.type === "text" ? [...new Set(["", ...texts])] : texts;
        const holding = known.filter((text) => text.includes(test.value)).map((text) => compared("==", text));
        const isOther = known.map((text) => compared("!=", text));
        return ifPlain(joined("or", [...holding, joined("and", [...isOther, { op: "opaque", cause }])]));
      }
      case "==":
        return test.value === null ? { op: "not", operands: [exists] } : ifPlain(compared("==", test.value));
      case "!=":
        return test.value === null ? exists : differs([test.value]);
      default: {
        const cause = `${quote(test.key)} is compared with numbers and with other values. Keep it to one kind`;
        return ifPlain(variable.type === "number" ? compared(test.op, test.value) : { op: "opaque", cause });
      }
    }
  }
}

/** The key itself, unless a condition could not spell that. */
function variableName(key: string, taken: Set<string>): string {
  let name = key.split(".").map(asPlainName).join(".");
  if (name === key) return name;
  while (taken.has(name)) name += "_";
  taken.add(name);
  return name;
}

import type { SourcePlace } from "../../model/diagnostic.ts";
import { contentHash } from "../../model/ids.ts";
import { parseScriptExpression } from "../ecmascript/parse-script.ts";
import { CREATORS, UNKNOWN } from "./code/globals.ts";

// A live value as a script, which is an ECMAScript expression that `code/` reads. Nothing here calls the user's code.

export type AnyFunction = (...given: never[]) => unknown;

/** A name around a function, which the function may use. */
export interface Captured {
  name: string;
  value: unknown;
  /** It has this value for good, and in each run of the program. */
  isFixed: boolean;
}

/** What only the engine that has loaded a module can tell. */
export interface Functions {
  /** The module's own. */
  file: string;
  /** Nothing for one of a library or of the engine. */
  placeOf(code: AnyFunction): SourcePlace | undefined;
  /** Returns a function that says where this machine's state with these keys from the top down is written. */
  statePlaces(config: object): (keys: readonly string[]) => SourcePlace | undefined;
  isOfXState(code: AnyFunction): boolean;
  capturedBy(code: AnyFunction, source: string): Captured[];
}

/** The values inside one script, or inside one digest, beyond which the rest is left out. */
const MOST_VALUES = { script: 2000, digest: 100_000 };
const DEEPEST = 30;
const LONGEST_HELPER = 10_000;

/** What XState's own actions and guards hold beside their arguments. */
const MACHINERY = new Set(["resolve", "retryResolve", "execute", "check", "exec", "toString", "toJSON"]);

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** A function's text as an expression. That of a method, such as `isFull({ context }) { … }`, is none as it stands. */
function sourceOf(code: AnyFunction): string | undefined {
  const text = Function.prototype.toString.call(code);
  if (parseScriptExpression(text)) return text;
  const object = parseScriptExpression(`{${text}}`);
  const [method] = object?.type === "ObjectExpression" ? object.properties : [];
  if (method?.type !== "Property" || method.value.type !== "FunctionExpression") return undefined;
  const { async, generator, start } = method.value;
  return `${async ? "async " : ""}function${generator ? "*" : ""} ${text.slice(start - 2)}`;
}

/** Without calling a getter. */
function entriesOf(value: object): [key: string, value: unknown, isGetter: boolean][] {
  return Object.entries(Object.getOwnPropertyDescriptors(value))
    .filter(([, { enumerable }]) => enumerable)
    .map(([key, { value: entry, get }]) => [key, get ?? entry, get !== undefined]);
}

export class Scripts {
  readonly #functions: Functions;
  readonly #digests = new Map<unknown, string>();

  constructor(functions: Functions) {
    this.#functions = functions;
  }

  of(value: unknown): string {
    return this.#write(value, [], { left: MOST_VALUES.script });
  }

  /** It changes with any edit of the value, of the user's functions in it, and of what those capture. */
  digestOf(root: unknown): string {
    const known = this.#digests.get(root);
    if (known !== undefined) return known;
    const seen = new Set([root]);
    const texts: string[] = [];
    for (const value of seen) {
      const [text, inner] = this.#contentOf(value);
      const isPlain = (each: unknown): boolean => Object(each) !== each;
      texts.push(text, ...inner.map(([key, each]) => (isPlain(each) ? `${key} ${typeof each} ${String(each)}` : key)));
      for (const [, each] of inner) if (!isPlain(each) && seen.size < MOST_VALUES.digest) seen.add(each);
    }
    const digest = contentHash(texts.join("\n")).slice(0, 16);
    this.#digests.set(root, digest);
    return digest;
  }

  /** An instance of a class goes by the class alone, since what it holds is at times a clock or a connection. */
  #contentOf(value: unknown): [text: string, inner: [key: string, value: unknown, ...unknown[]][]] {
    if (typeof value === "function") {
      const code = value as AnyFunction;
      if (!this.#functions.placeOf(code)) return [code.name, entriesOf(code)];
      const source = sourceOf(code) ?? "";
      const captured = this.#functions.capturedBy(code, source);
      return [source.replace(/\s+/g, " "), captured.map((each) => [each.name, each.value])];
    }
    if (value instanceof Map || value instanceof Set) return ["", Object.entries([...value])];
    if (Array.isArray(value) || isPlainObject(value)) return ["", entriesOf(value)];
    if (Object(value) !== value || value instanceof RegExp) return [String(value), []];
    const { constructor: made, config, implementations } = value as Record<string, unknown>;
    return ["", Object.entries({ made, config, implementations })];
  }

  #unknown(value: unknown, cause: string): string {
    return `${UNKNOWN}(${JSON.stringify(cause)}, "${this.digestOf(value)}")`;
  }

  #write(value: unknown, around: readonly unknown[], budget: { left: number }): string {
    if (value === undefined || typeof value === "number") return String(value);
    if (value === null || typeof value === "string" || typeof value === "boolean") return JSON.stringify(value);
    if (around.includes(value) || around.length > DEEPEST || budget.left < 0)
      return this.#unknown(value, "a value is too large, or holds itself. Keep what decides in a key of its own");
    const inner = (each: unknown): string => this.#write(each, [...around, value], budget);
    const object = (entries: ReturnType<typeof entriesOf>): string => {
      budget.left -= entries.length;
      const members = entries.map(
        ([key, each, isGetter]) =>
          `${key === "__proto__" ? `["${key}"]` : JSON.stringify(key)}: ${isGetter ? this.#unknown(each, `\`${key}\` is a getter. Make it a value`) : inner(each)}`,
      );
      return `{${members.join(", ")}}`;
    };
    if (Array.isArray(value) && value.length < MOST_VALUES.script) {
      budget.left -= value.length;
      return `[${Array.from(value, inner).join(", ")}]`;
    }
    if (isPlainObject(value)) {
      const isOwn = String(Object.getOwnPropertyDescriptor(value, "type")?.value).startsWith("xstate.");
      return object(entriesOf(value).filter(([key]) => !isOwn || !MACHINERY.has(key)));
    }
    if (typeof value !== "function")
      return `{...${this.#unknown(value, "an object is of a class, or is a long list. Keep what decides in a key of its own")}}`;
    const code = value as AnyFunction;
    if ("resolve" in code || "check" in code)
      return object([
        ["type", `xstate.${code.name}`, false],
        ...entriesOf(code).filter(([key]) => !MACHINERY.has(key)),
      ]);
    return this.#function(code, inner);
  }

  /** What it captures is handed to a function around it. */
  #function(code: AnyFunction, inner: (value: unknown) => string): string {
    const source = sourceOf(code);
    if (source === undefined)
      return `(...given) => ${this.#unknown(code, "the function is built in, or bound. Write it out")}(...given)`;
    const captured = this.#functions.capturedBy(code, source);
    if (captured.length === 0) return source;
    const values = captured.map((each) => this.#captured(each, inner));
    return `((${captured.map(({ name }) => name).join(", ")}) => ${source}\n)(${values.join(", ")})`;
  }

  #captured({ name, value, isFixed }: Captured, inner: (value: unknown) => string): string {
    const isCreator = (each: unknown): each is AnyFunction =>
      typeof each === "function" &&
      Object.hasOwn(CREATORS, each.name) &&
      this.#functions.isOfXState(each as AnyFunction);
    // tsx wraps each function that has a name in this one.
    if (name === "__name") return "(code) => code";
    if (isCreator(value)) return value.name;
    // XState as CommonJS gives it, or its `actions`.
    if (typeof value === "object" && value && isCreator(Object(value).assign))
      return `{${Object.keys(CREATORS).join(", ")}}`;
    const isHelper =
      typeof value === "function" &&
      ("resolve" in value ||
        "check" in value ||
        (this.#functions.placeOf(value as AnyFunction) && String(value).length < LONGEST_HELPER));
    if (isFixed && (isHelper || Object(value) !== value)) return inner(value);
    return this.#unknown(
      value,
      `\`${name}\` comes from outside the machine. Keep it in the context, or make it a \`const\` with a plain value`,
    );
  }
}

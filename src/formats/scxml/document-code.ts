import type { AnyNode, Program } from "acorn";
import { callsOutside, hasLoophole, isFunction, namesIn, pathsIn, pathsSetBy } from "../ecmascript/effects.ts";
import { parseScript, parseScriptExpression, scriptNodesOf } from "../ecmascript/parse-script.ts";
import { wordsOf } from "./extensions.ts";
import type { XmlElement } from "./parse-xml.ts";

/** What stands inside these is a value, or another document. */
const HOLDS_A_VALUE = ["data", "assign", "content", "script"];
const CODE_ATTRIBUTE = /^(cond|array|item|index|(id)?location|\w*expr)$/;

/** An element and all inside it that belong to its document. */
export function elementsIn(element: XmlElement): XmlElement[] {
  return [element, ...(HOLDS_A_VALUE.includes(element.name) ? [] : element.children.flatMap(elementsIn))];
}

/** All the code of a document, parsed once. In a data model other than ECMAScript's, none of it parses. */
export class DocumentCode {
  readonly elements: XmlElement[];
  readonly isEcmascript: boolean;
  /** It has the data model that has no data. */
  readonly isNull: boolean;
  /** It names no data model and has no data, so its conditions only name what the world decides. */
  readonly isSketch: boolean;
  /** The names to which the document gives a meaning, if only inside a function. */
  readonly declared = new Set<string>();
  readonly functions: AnyNode[];
  /** Some code can set any variable at any time: a script that cannot be read, or one that uses `eval` or the like. */
  readonly isBoundless: boolean;
  /** One of its functions calls one of the host's. */
  readonly callsHost: boolean;
  readonly #expressions = new Map<string, AnyNode | undefined>();
  readonly #scripts = new Map<XmlElement, Program | undefined>();

  constructor(root: XmlElement) {
    const { datamodel } = root.attributes;
    this.elements = elementsIn(root);
    this.isEcmascript = datamodel === undefined || /^(ecmascript|javascript|js)$/i.test(datamodel.trim());
    this.isNull = datamodel === "null";
    this.isSketch = datamodel === undefined && !this.elements.some(({ name }) => /^(data|assign|script)$/.test(name));
    for (const element of this.elements) {
      const { name, attributes, text } = element;
      const isRead = this.isEcmascript && attributes.src === undefined;
      if (name === "script") this.#scripts.set(element, isRead ? parseScript(text) : undefined);
      const given = [name === "data" && attributes.id, attributes.item, attributes.index, attributes.location];
      for (const each of given) if (each) this.declared.add(each.trim());
    }
    const nodes = this.isSketch ? [] : this.elements.flatMap((element) => this.nodesOf(element));
    this.functions = nodes.flatMap(scriptNodesOf).filter(isFunction);
    for (const [name = ""] of nodes.flatMap(pathsSetBy)) this.declared.add(name);
    const parameters = this.functions.flatMap((each): AnyNode[] => ("params" in each ? each.params : []));
    for (const name of parameters.flatMap(namesIn)) this.declared.add(name);
    this.isBoundless =
      [...this.#scripts.values()].includes(undefined) || nodes.some((node) => hasLoophole(node, this.declared));
    this.callsHost = this.functions.some((each) => callsOutside(each, this.declared));
  }

  expression(text: string): AnyNode | undefined {
    if (!this.#expressions.has(text))
      this.#expressions.set(text, this.isEcmascript ? parseScriptExpression(text) : undefined);
    return this.#expressions.get(text);
  }

  script(element: XmlElement): Program | undefined {
    return this.#scripts.get(element);
  }

  /** The code in one element, without that of the elements inside it. */
  nodesOf(element: XmlElement): AnyNode[] {
    const texts = Object.entries(element.attributes).flatMap(([key, text = ""]) =>
      key === "namelist" ? wordsOf(text) : CODE_ATTRIBUTE.test(key) ? text : [],
    );
    return [...texts.map((text) => this.expression(text)), this.script(element), this.#codeIn(element)].filter(
      (node) => node !== undefined,
    );
  }

  /** Content that is a function, a call or arithmetic. The recommendation takes it as a text, and some engines run it. */
  #codeIn({ name, text }: XmlElement): AnyNode | undefined {
    const content = text.trim();
    const mayBeCode = /^(data|assign|content)$/.test(name) && /^[^[{"']/.test(content) && !isJson(content);
    const node = mayBeCode ? this.expression(content) : undefined;
    return node?.type === "Identifier" ? undefined : node;
  }

  /** The paths that one element may set. */
  pathsSetIn(element: XmlElement): string[][] {
    const { location, idlocation, item, index } = element.attributes;
    const targets = [location, idlocation, item, index].flatMap((text) => (text && this.expression(text)) || []);
    return [
      ...targets.flatMap((target) => pathsIn(target).map(({ path }) => path)),
      ...this.nodesOf(element).flatMap(pathsSetBy),
    ];
  }

  /** What a `<data>`, an `<assign>` or a `<content>` gives. Nothing if that cannot be read. */
  valueIn(element: XmlElement): AnyNode | undefined {
    const { attributes, children, text } = element;
    const { expr, src } = attributes;
    if (expr?.trim()) return this.expression(expr);
    if (src !== undefined) return undefined;
    const content = text.trim();
    // Engines differ in what they make of markup, and of what is nearly JSON. An array is a value that is not known.
    if (children.length > 0 || (/^[[{"']/.test(content) && !isJson(content))) return this.expression("[]");
    if (content === "") return this.expression("undefined");
    if (this.#codeIn(element)) return undefined;
    return this.expression(isJson(content) ? content : JSON.stringify(content.replace(/\s+/g, " ")));
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

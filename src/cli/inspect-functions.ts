import { type Debugger, type Runtime, Session } from "node:inspector";
import { SourceMap } from "node:module";
import { fileURLToPath } from "node:url";
import { type AnyNode, type Program, parse } from "acorn";
import { childrenOf, parseScriptExpression, scriptNodesOf } from "../formats/ecmascript/parse-script.ts";
import type { AnyFunction, Captured, Functions } from "../formats/xstate/write-script.ts";
import type { SourcePlace } from "../model/diagnostic.ts";
import { stateLocator, type WrittenMachine, writtenMachines } from "./locate-states.ts";
import { shownPath } from "./shown-path.ts";

type Scopes = { description: string; object: Record<string, unknown> }[];

/** V8's debugger knows where a function is written, and what it has captured. */
export class InspectedFunctions implements Functions {
  readonly file: string;
  readonly #session = new Session();
  /** The user's own, by their ids. */
  readonly #scripts = new Map<string, Debugger.ScriptParsedEventDataType & { program?: Program; map?: SourceMap }>();
  readonly #ofXState = new Set<string>();
  readonly #inspected = new Map<AnyFunction, { location?: Debugger.Location; scopes: Scopes }>();
  /** Values go to the debugger and back through this object. */
  readonly #box: { value?: unknown } = {};
  readonly #boxId?: string;
  readonly #names: ReturnType<typeof classifyNames>;
  readonly #machines: WrittenMachine[] = [];

  /** `ownFolder` holds this program, whose scripts are not the user's. */
  constructor(file: string, ownFolder: URL) {
    this.file = shownPath(file);
    this.#session.connect();
    this.#session.on("Debugger.scriptParsed", ({ params }) => {
      const { url, scriptId } = params;
      if (/[\\/]node_modules[\\/]xstate[\\/]/.test(url)) this.#ofXState.add(scriptId);
      const isUsers = url.startsWith("file:") && !url.includes("/node_modules/") && !url.startsWith(ownFolder.href);
      if (isUsers) this.#scripts.set(scriptId, params);
    });
    this.#post("Debugger.enable");
    Object.assign(globalThis, { inspectedBox: this.#box });
    this.#boxId = this.#post<Runtime.EvaluateReturnType>("Runtime.evaluate", {
      expression: "inspectedBox",
    }).result.objectId;
    for (const [scriptId, script] of this.#scripts) {
      const { scriptSource } = this.#post<Debugger.GetScriptSourceReturnType>("Debugger.getScriptSource", { scriptId });
      script.program = parseWhole(scriptSource, script.isModule);
      const [, map] = /^data:.*;base64,(.*)/.exec(script.sourceMapURL ?? "") ?? [];
      script.map = map ? new SourceMap(JSON.parse(Buffer.from(map, "base64").toString())) : undefined;
      const placeOf = ({ loc }: AnyNode): SourcePlace | undefined =>
        this.#placeAt({ scriptId, lineNumber: (loc?.start.line ?? 1) - 1, columnNumber: loc?.start.column });
      if (script.program) this.#machines.push(...writtenMachines(script.program, placeOf));
    }
    this.#names = classifyNames([...this.#scripts.values()].flatMap(({ program }) => program ?? []));
  }

  placeOf(code: AnyFunction): SourcePlace | undefined {
    const { location } = this.#inspect(code);
    return location && this.#placeAt(location);
  }

  statePlaces(config: object): (keys: readonly string[]) => SourcePlace | undefined {
    return stateLocator(this.#machines, config);
  }

  isOfXState(code: AnyFunction): boolean {
    return this.#ofXState.has(this.#inspect(code).location?.scriptId ?? "");
  }

  capturedBy(code: AnyFunction, source: string): Captured[] {
    const node = parseScriptExpression(source);
    const { scopes } = this.#inspect(code);
    const { constants, changing } = this.#names;
    return [...(node ? namesUsedBy(node) : [])].flatMap((name) => {
      const scope = scopes.find(({ description, object }) => description !== "Global" && Object.hasOwn(object, name));
      if (!scope) return [];
      const value = scope.object[name];
      const isPlain = typeof value === "function" || constants.has(name);
      return { name, value, isFixed: isPlain && !changing.has(name) && this.placeOf(code) !== undefined };
    });
  }

  /** The debugger answers at once within its own thread. */
  #post<Result>(method: string, parameters?: object): Result {
    let answer: { error: Error | null; result?: object } | undefined;
    this.#session.post(method, parameters, (error, result) => {
      answer = { error, result };
    });
    if (!answer || answer.error) throw answer?.error ?? new Error(`The debugger did not answer ${method}.`);
    return answer.result as Result;
  }

  #inspect(code: AnyFunction): { location?: Debugger.Location; scopes: Scopes } {
    const known = this.#inspected.get(code);
    if (known) return known;
    const onBox = (functionDeclaration: string, objectId?: string): Runtime.RemoteObject =>
      this.#post<Runtime.CallFunctionOnReturnType>("Runtime.callFunctionOn", {
        objectId: this.#boxId,
        functionDeclaration,
        arguments: [{ objectId }],
      }).result;
    this.#box.value = code;
    const { objectId } = onBox("function () { return this.value; }");
    const { internalProperties = [] } = this.#post<Runtime.GetPropertiesReturnType>("Runtime.getProperties", {
      objectId,
      ownProperties: true,
    });
    const internal = (wanted: string) => internalProperties.find(({ name }) => name === wanted)?.value;
    onBox("function (value) { this.value = value; }", internal("[[Scopes]]")?.objectId);
    const inspected = {
      location: internal("[[FunctionLocation]]")?.value,
      scopes: Array.from((this.#box.value ?? []) as Scopes),
    };
    this.#inspected.set(code, inspected);
    return inspected;
  }

  #placeAt({ scriptId, lineNumber, columnNumber = 0 }: Debugger.Location): SourcePlace | undefined {
    const script = this.#scripts.get(scriptId);
    if (!script) return undefined;
    const entry = script.map?.findEntry(lineNumber, columnNumber);
    const line = entry && "originalLine" in entry ? entry.originalLine : lineNumber;
    return { file: shownPath(fileURLToPath(script.url)), line: line + 1 };
  }
}

/** Nothing for syntax that Node has and the standard has not. That script then gives no constants and no places. */
function parseWhole(source: string, isModule?: boolean): Program | undefined {
  try {
    return parse(source, { ecmaVersion: "latest", sourceType: isModule ? "module" : "commonjs", locations: true });
  } catch (thrown) {
    if (thrown instanceof SyntaxError) return undefined;
    throw thrown;
  }
}

function namesIn(node: AnyNode): string[] {
  const isKey = (parent: AnyNode, child: AnyNode): boolean =>
    (parent.type === "MemberExpression" && !parent.computed && child === parent.property) ||
    (parent.type === "Property" && !parent.computed && !parent.shorthand && child === parent.key);
  return scriptNodesOf(node).flatMap((each) =>
    childrenOf(each).flatMap((child) => (child.type === "Identifier" && !isKey(each, child) ? child.name : [])),
  );
}

/** Those that a pattern declares or sets. */
function namesSetBy(pattern: AnyNode): string[] {
  if (pattern.type === "Identifier") return [pattern.name];
  if (pattern.type === "MemberExpression") return [];
  if (pattern.type === "Property") return namesSetBy(pattern.value);
  return (pattern.type === "AssignmentPattern" ? [pattern.left] : childrenOf(pattern)).flatMap(namesSetBy);
}

function namesUsedBy(code: AnyNode): Set<string> {
  const parameters = "params" in code ? code.params.flatMap(namesSetBy) : [];
  return new Set(namesIn(code).filter((name) => !parameters.includes(name)));
}

/** A name counts alike in all of the user's scripts, so that what one imports from another needs no tracing. */
function classifyNames(programs: readonly Program[]): { constants: Set<string>; changing: Set<string> } {
  const constants = new Set<string>();
  const computed = new Set<string>();
  const changing = new Set<string>();
  const isLiteral = (node: AnyNode): boolean =>
    /^(Literal|TemplateLiteral|TemplateElement|UnaryExpression|BinaryExpression)$/.test(node.type) &&
    childrenOf(node).every(isLiteral);
  for (const node of programs.flatMap(scriptNodesOf)) {
    if (node.type === "AssignmentExpression" || node.type === "UpdateExpression")
      for (const name of namesSetBy(node.type === "UpdateExpression" ? node.argument : node.left)) changing.add(name);
    for (const { id, init } of node.type === "VariableDeclaration" ? node.declarations : []) {
      const isConstant = node.type === "VariableDeclaration" && node.kind === "const";
      const set = !isConstant ? changing : id.type === "Identifier" && init && isLiteral(init) ? constants : computed;
      for (const name of namesSetBy(id)) set.add(name);
    }
  }
  for (const name of computed) constants.delete(name);
  return { constants, changing };
}

import { type AnyNode, type Expression, type Program, type Property, parse } from "acorn";
import { isPlainName } from "../../model/code/tokens.ts";

/** Code past these limits is not parsed, and so is opaque. They bound each walk over its nodes. */
export const SCRIPT_LIMITS = { characters: 200_000, nesting: 200 };

/** Nothing if it is no ECMAScript, or is past a limit. */
export function parseScript(text: string): Program | undefined {
  if (text.length > SCRIPT_LIMITS.characters) return undefined;
  try {
    const program = parse(text, { ecmaVersion: "latest" });
    return isShallow(program) ? program : undefined;
  } catch (thrown) {
    if (thrown instanceof SyntaxError) return undefined;
    throw thrown;
  }
}

/** One expression, which may end with `;`. Its nodes' offsets are those in the text, plus one. */
export function parseScriptExpression(text: string): Expression | undefined {
  // In brackets, `{a: 1}` is an object and not a block.
  const [only, ...others] = parseScript(`(${text.trimEnd().replace(/;$/, "")}\n)`)?.body ?? [];
  const isOne = only?.type === "ExpressionStatement" && others.length === 0 && only.expression.start > 0;
  return isOne ? only.expression : undefined;
}

function isShallow(root: AnyNode): boolean {
  let level = [root];
  for (let depth = 0; level.length > 0 && depth < SCRIPT_LIMITS.nesting; depth++) level = level.flatMap(childrenOf);
  return level.length === 0;
}

export function childrenOf(node: AnyNode): AnyNode[] {
  return Object.values(node)
    .flat()
    .filter((value) => typeof value?.type === "string");
}

/** The node and all inside it. */
export function scriptNodesOf(root: AnyNode): AnyNode[] {
  const nodes = [root];
  for (const node of nodes) for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

/** The name that a member or a property has, unless it is computed. */
export function keyOf(key: AnyNode, isComputed: boolean): string | undefined {
  if (key.type === "Literal") return key.regex ? undefined : String(key.value);
  return key.type === "Identifier" && !isComputed ? key.name : undefined;
}

/** The names in `a`, `a.b`, `a?.b` or `a["b"]`. */
export function pathOf(node: AnyNode): string[] | undefined {
  if (node.type === "Identifier") return [node.name];
  if (node.type === "ChainExpression") return pathOf(node.expression);
  if (node.type !== "MemberExpression") return undefined;
  const key = keyOf(node.property, node.computed);
  // A dot in a key would make it the name of another variable.
  const above = key === undefined || key.includes(".") ? undefined : pathOf(node.object);
  return above && [...above, key as string];
}

/** Whether it can be a word in the name of a variable. Each object inherits members such as `toString`. */
export function isMemberName(key: string): boolean {
  return isPlainName(key) && !(key in {});
}

/** The members of a plain object that is written out, and of those inside it, by their dotted names below `name`. */
export function membersOf(node: AnyNode, name: string): [name: string, value: AnyNode][] {
  if (node.type !== "ObjectExpression" || node.properties.length === 0) return [[name, node]];
  const members = new Map<string, AnyNode>();
  for (const each of node.properties) {
    const key = each.type === "Property" && each.kind === "init" ? keyOf(each.key, each.computed) : undefined;
    if (key === undefined || !isMemberName(key) || members.has(key)) return [[name, node]];
    members.set(key, (each as Property).value);
  }
  return [...members].flatMap(([key, value]) => membersOf(value, name ? `${name}.${key}` : key));
}

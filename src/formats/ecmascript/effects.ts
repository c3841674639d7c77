import type { AnyNode } from "acorn";
import { childrenOf, keyOf, pathOf, scriptNodesOf } from "./parse-script.ts";

// What a piece of ECMAScript may do, as far as its text alone tells.

/** The language's own objects and functions. None of them sets a variable. */
const BUILT_IN = new Set(
  `Array Boolean Date Error JSON Map Math Number Object RangeError RegExp Set String Symbol TypeError console
   decodeURI decodeURIComponent encodeURI encodeURIComponent isFinite isNaN parseFloat parseInt`.split(/\s+/),
);

/** With these, code can set a variable without naming it. */
const LOOPHOLES = new Set(["eval", "Function", "globalThis", "global", "self", "window"]);

const HARMLESS_CALL =
  /^(Math\.\w+|console\.\w+|Date\.now|Number\.is\w+|Array\.isArray|String|Number|Boolean|isNaN|isFinite|parseInt|parseFloat)$/;

/** Whether a call of this built-in function changes nothing, and throws nothing. */
export function isHarmless(path: readonly string[]): boolean {
  return HARMLESS_CALL.test(path.join("."));
}

export function isFunction({ type }: AnyNode): boolean {
  return /Function|^Class(Declaration|Expression)$/.test(type);
}

/** The name with which a target or a callee starts. */
function rootOf(node: AnyNode): string | undefined {
  if (node.type === "MemberExpression")
    return node.object.type === "ThisExpression" ? keyOf(node.property, node.computed) : rootOf(node.object);
  if (node.type === "ChainExpression") return rootOf(node.expression);
  return node.type === "Identifier" ? node.name : undefined;
}

function targetOf(node: AnyNode): AnyNode | undefined {
  if (node.type === "AssignmentExpression" || node.type === "ForInStatement" || node.type === "ForOfStatement")
    return node.left;
  if (node.type === "UpdateExpression" || (node.type === "UnaryExpression" && node.operator === "delete"))
    return node.argument;
  const isDeclaring = ["VariableDeclarator", "FunctionDeclaration", "ClassDeclaration"].includes(node.type);
  return isDeclaring && "id" in node ? (node.id ?? undefined) : undefined;
}

/** The paths that it sets or declares. Where a member is computed, or a pattern is set, each name stands for all below. */
export function pathsSetBy(root: AnyNode): string[][] {
  return scriptNodesOf(root).flatMap((node) => {
    const target = targetOf(node);
    const path = target && (pathOf(target) ?? rootOf(target)?.split(".", 1));
    return path ? [path] : target ? namesIn(target).map((name) => [name]) : [];
  });
}

export function namesIn(root: AnyNode): string[] {
  return scriptNodesOf(root).flatMap((node) => (node.type === "Identifier" ? node.name : []));
}

/** Whether it calls something that is neither built in, nor starts with one of these names. */
export function callsOutside(root: AnyNode, known: { has(name: string): boolean }): boolean {
  return scriptNodesOf(root).some((node) => {
    const callee = "callee" in node ? node.callee : "tag" in node ? node.tag : undefined;
    const name = callee && rootOf(callee);
    return name !== undefined && !BUILT_IN.has(name) && !known.has(name);
  });
}

/** Whether it can set variables that it does not name. `this` can be the global object, but `this.x` does name `x`. */
export function hasLoophole(root: AnyNode, declared: { has(name: string): boolean }): boolean {
  const nodes = scriptNodesOf(root);
  const named = new Set(
    nodes.flatMap((node) => (node.type === "MemberExpression" && !node.computed ? node.object : [])),
  );
  return (
    nodes.some((node) => node.type === "WithStatement" || (node.type === "ThisExpression" && !named.has(node))) ||
    pathsIn(root).some(({ path: [name = ""] }) => LOOPHOLES.has(name) && !declared.has(name))
  );
}

export interface Use {
  path: string[];
  isCalled: boolean;
}

/** Each whole path in the code: for `a.b[i]`, they are `a.b` and `i`. */
export function pathsIn(node: AnyNode, isCalled = false): Use[] {
  const path = pathOf(node);
  if (path) return [{ path, isCalled }];
  const member = node.type === "MemberExpression" && node.object.type === "ThisExpression" && rootOf(node);
  if (member) return [{ path: [member], isCalled }];
  const label = "computed" in node && !node.computed ? ("key" in node ? node.key : node.property) : undefined;
  const isShorthand = node.type === "Property" && node.shorthand;
  const children = isShorthand ? [node.value] : childrenOf(node).filter((child) => child !== label);
  return children.flatMap((child) => pathsIn(child, "callee" in node && child === node.callee));
}

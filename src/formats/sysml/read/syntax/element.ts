import type { Value } from "../../../../model/values.ts";

// SysML text as a tree. `names/` says what its references mean.

export interface SourceFile {
  name: string;
  text: string;
  faults: SyntaxFault[];
  /** The names in the members that did not parse. Any of them may have been declared there. */
  skipped: Set<string>;
}

export interface SyntaxFault {
  at: number;
  message: string;
  isLimit?: boolean;
}

export interface Place {
  file: SourceFile;
  at: number;
}

/** `A::B.c`. It is looked up from the element in which it stands. */
export interface Reference extends Place {
  op: "reference";
  end: number;
  /** `isChained` is set on a name that follows a dot. */
  steps: { name: string; at: number; isChained: boolean }[];
  /** It starts with `$::`. */
  isGlobal?: boolean;
  /** It starts with `~`. */
  isConjugated?: boolean;
}

export interface Argument {
  name?: string;
  value: Syntax;
}

/** An expression. */
export type Syntax = Reference | (Place & { end: number } & Form);

export type Form =
  | { op: "literal"; value: Value; isWhole?: boolean }
  | { op: "member"; of: Syntax; member: Reference }
  | { op: "index"; of: Syntax; index: Syntax }
  | { op: "quantity"; of: Syntax; unit: Syntax }
  | { op: "call"; callee: Reference; given: Argument[] }
  /** `of->name { … }`. The body has no owner until it is worked out. */
  | { op: "each"; of: Syntax; name: string; body: Element }
  /** `sign` is the operator as it is written, or `,` for a sequence, or `{` for a body. */
  | { op: "operation"; sign: string; operands: Syntax[] };

export type Kind =
  | "file"
  | "package"
  | "alias"
  | "import"
  /** A usage without a keyword for its kind. */
  | "ref"
  | "attribute"
  | "enum"
  | "item"
  | "part"
  | "port"
  | "connection"
  | "binding"
  | "flow"
  | "state"
  /** Also a succession, which is one without a trigger or an effect. */
  | "transition"
  | "action"
  | "send"
  | "accept"
  | "assign"
  | "terminate"
  | "if"
  | "loop"
  | "fork"
  | "join"
  | "decide"
  | "merge"
  | "calc"
  | "constraint"
  | "requirement"
  | "metadata"
  /** Code in another language. */
  | "text"
  /** Views, cases, allocations and all else that has no bearing on behavior. */
  | "other"
  /** It stands for something in the standard library, whose files are not read. */
  | "library"
  /** It stands for what a name should have meant. */
  | "unknown";

/** What a member is to its owner. Most are the keyword that says so. */
export type Role =
  | "perform"
  | "exhibit"
  | "entry"
  | "do"
  | "exit"
  | "assert"
  | "require"
  | "assume"
  | "satisfy"
  | "subject"
  | "return"
  | "variant"
  | "payload"
  | "trigger"
  | "effect"
  | "then"
  | "else";

export interface Element extends Place {
  kind: Kind;
  role?: Role;
  owner?: Element;
  isDefinition: boolean;
  /** Its own, or else that of what it redefines or references. */
  name?: string;
  borrowsName?: boolean;
  shortName?: string;
  /** What our model calls it, where metadata says so. */
  modelName?: string;
  /** Such as `private`, `abstract`, `ref`, `end`, `parallel` and `not`. */
  modifiers: readonly string[];
  direction?: "in" | "out" | "inout";
  /** A definition's supertypes are among `subsets`. What an alias or an import names is its `references`. */
  types: readonly Reference[];
  subsets: readonly Reference[];
  redefines: readonly Reference[];
  references?: Reference;
  multiplicity?: { low?: Syntax; high: Syntax };
  /** `isBound` for `=`, which holds for ever. */
  value?: { syntax: Syntax; isBound: boolean; isDefault?: boolean };
  doc?: string;
  members: Element[];
  /** What only some kinds have. */
  details: Details;
  /** It has an `import …::*` among its members. */
  hasWildcards: boolean;
  /** What `Inheritance` has worked out. It is asked too often to be kept in maps beside the tree. */
  lineage?: readonly Element[];
  redefinitions?: readonly Element[];
  features?: readonly Element[];
  /** Whether the model needs it, so that its wrong names have been reported. */
  isUsed: boolean;
}

export interface Details {
  /** Of an import. */
  reach?: "members" | "recursive";
  /** Of a connection, a binding or a flow. */
  ends?: { name?: string; reference: Reference }[];
  /** Of a transition. An element is the one that stands before or after it. */
  source?: Reference | Element;
  target?: Reference | Element;
  /** A guard, or the condition of an `if` or a `while`. */
  condition?: Syntax;
  until?: Syntax;
  /** Of an `accept`. */
  wait?: { word: "at" | "after" | "when"; syntax: Syntax };
  via?: Syntax;
  /** Whom a `send` is for, what `assign` sets, or what satisfies a requirement. */
  to?: Syntax;
  /** What is sent or assigned, or the result of a calculation or a constraint. */
  result?: Syntax;
  /** Where the head of an action stands, from its keyword on. */
  text?: [at: number, end: number];
  /** Of metadata. */
  about?: Reference[];
}

/** The kinds that a later `then`, `accept` or `if` can follow on from. */
export const STEP_KINDS: ReadonlySet<Kind> = new Set<Kind>([
  "state",
  "action",
  "send",
  "accept",
  "assign",
  "terminate",
  "if",
  "loop",
  "fork",
  "join",
  "decide",
  "merge",
]);

const NONE: readonly never[] = [];

/** One without a name goes by that of what it redefines or references. */
export function borrowName(element: Element): void {
  const borrowed = element.redefines[0] ?? element.references;
  if (element.name !== undefined || !borrowed || element.kind === "import") return;
  element.name = lastName(borrowed);
  element.borrowsName = true;
}

export function newElement(kind: Kind, owner: Element | undefined, { file, at }: Place): Element {
  // Every field is spelled out, so that all elements share one shape in the engine.
  return {
    kind,
    role: undefined,
    file,
    at,
    owner,
    isDefinition: false,
    name: undefined,
    borrowsName: false,
    shortName: undefined,
    modelName: undefined,
    modifiers: NONE,
    direction: undefined,
    types: NONE,
    subsets: NONE,
    redefines: NONE,
    references: undefined,
    multiplicity: undefined,
    value: undefined,
    doc: undefined,
    members: [],
    details: {},
    hasWildcards: false,
    lineage: undefined,
    redefinitions: undefined,
    features: undefined,
    isUsed: false,
  };
}

export function is({ modifiers }: Element, modifier: string): boolean {
  return modifiers.includes(modifier);
}

export function isPackage({ kind }: Element): boolean {
  return kind === "package" || kind === "file";
}

export function lastName({ steps }: Reference): string {
  return steps.at(-1)?.name ?? "";
}

export function qualifiedName({ name, owner }: Element): string {
  return [owner && qualifiedName(owner), name].filter(Boolean).join("::");
}

/** An expression as it is written, on one line. */
export function textOf({ file, at, end }: Syntax): string {
  return file.text.slice(at, end).replace(/\s+/g, " ");
}

/** The element and all inside it, in the order of the text. */
export function elementsIn(element: Element, found: Element[] = []): Element[] {
  found.push(element);
  for (const member of element.members) elementsIn(member, found);
  return found;
}

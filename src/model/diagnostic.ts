import * as z from "zod";

/** The keys and list positions that lead to a value in a document. */
export type Path = readonly (string | number)[];

export interface Position {
  line: number;
  column: number;
}

/** Where a model is code or SysML, its declarations can stand in several files. */
export interface SourcePlace extends Partial<Position> {
  file?: string;
}

/** Where a value is code: that code, and the place in it that is meant. */
export interface Within {
  text: string;
  offset: number;
}

/** Something wrong with a model. An error stops the upload; a warning travels with its job. */
export interface Diagnostic {
  severity: "error" | "warning";
  code: string;
  message: string;
  at: Path;
  position?: SourcePlace;
  within?: Within;
}

/** A diagnostic as users see it. */
export const diagnosticSchema = z.object({
  code: z.string(),
  message: z.string(),
  path: z.string(),
  /** Where a model has several files. */
  file: z.string().optional(),
  line: z.int().optional(),
  column: z.int().optional(),
  /** On the entry `more-problems`: how many it stands for. */
  count: z.int().optional(),
});
export type ListedDiagnostic = z.infer<typeof diagnosticSchema>;

export type Checked<T> =
  | { ok: true; value: T; warnings: ListedDiagnostic[] }
  | { ok: false; errors: ListedDiagnostic[]; warnings: ListedDiagnostic[] };

export function error(code: string, at: Path, message: string, position?: SourcePlace): Diagnostic {
  return { severity: "error", code, message, at, position };
}

export function warning(code: string, at: Path, message: string, position?: SourcePlace): Diagnostic {
  return { severity: "warning", code, message, at, position };
}

export function isError(diagnostic: Diagnostic): boolean {
  return diagnostic.severity === "error";
}

/** Appends `diagnostics`, whose paths are relative to `base`. */
export function addDiagnostics(list: Diagnostic[], base: Path, diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) list.push({ ...diagnostic, at: [...base, ...diagnostic.at] });
}

const LONGEST_QUOTE = 80;

/** Users' text as it appears in a message: quoted, escaped and short. */
export function quote(text: string | readonly string[]): string {
  if (typeof text !== "string") return `[${text.map((name) => quote(name)).join(", ")}]`;
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

/** `types["demo.Pump"].states[0]` */
export function formatPath(path: Path): string {
  const steps = path.map((step) => {
    if (typeof step === "number") return `[${step}]`;
    return /^[A-Za-z_]\w{0,79}$/.test(step) ? `.${step}` : `[${quote(step)}]`;
  });
  return steps.join("").replace(/^\./, "");
}

/** Finds where in the source text each path stands. `within` has, for each path to code, the place in that code. */
export type Locate = (paths: readonly Path[], within?: readonly (Within | undefined)[]) => (SourcePlace | undefined)[];

const MOST_LISTED = 1000;

/** Lists diagnostics for users. A list too long to read ends with the count of the rest. */
export function listDiagnostics(diagnostics: readonly Diagnostic[], locate?: Locate): ListedDiagnostic[] {
  const listed = diagnostics.slice(0, MOST_LISTED);
  const paths = listed.map(({ at }) => at);
  const inCode = listed.map(({ within }) => within);
  const positions = locate && listed.length > 0 ? locate(paths, inCode) : [];
  const problems: ListedDiagnostic[] = listed.map(({ code, message, at, position }, index) => ({
    code,
    message,
    path: formatPath(at),
    ...(position ?? positions[index]),
  }));
  const rest = diagnostics.length - listed.length;
  if (rest > 0)
    problems.push({ code: "more-problems", message: `${rest} more are not listed.`, path: "", count: rest });
  return problems;
}

/** How many diagnostics a list stands for, with those that it leaves out. */
export function countListed(listed: readonly ListedDiagnostic[]): number {
  return listed.reduce((sum, { count = 1 }) => sum + count, 0);
}

/** Sorts diagnostics into errors and warnings. There is a value only if there is no error. */
export function check<T>(value: T | undefined, diagnostics: readonly Diagnostic[], locate?: Locate): Checked<T> {
  const errors = listDiagnostics(diagnostics.filter(isError), locate);
  const warnings = listDiagnostics(
    diagnostics.filter((diagnostic) => !isError(diagnostic)),
    locate,
  );
  return value === undefined || errors.length > 0 ? { ok: false, errors, warnings } : { ok: true, value, warnings };
}

import type { FindingCounts } from "../checks/finding.ts";
import type { ListedDiagnostic } from "../model/diagnostic.ts";

/** Users' text must not steer the terminal. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Progress, warnings and errors. */
export function tell(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}

/** A result. */
export function print(line: string): void {
  process.stdout.write(`${printable(line)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function countFindings({ error, warning, note }: FindingCounts): string {
  return `${count(error, "error")}, ${count(warning, "warning")}, ${count(note, "note")}`;
}

/** `file:line:column: severity: message`, which editors can follow. Lines of an exported bundle would mislead. */
export function tellDiagnostics(
  severity: "error" | "warning",
  listed: readonly ListedDiagnostic[],
  fileName?: string,
): void {
  for (const { code, message, path, line, column } of listed) {
    const place = fileName === undefined ? "" : `${[fileName, line, column].filter(Boolean).join(":")}: `;
    tell(`${place}${severity}: ${message} (${code}${path ? ` at ${path}` : ""})`);
  }
}

import type { ListedDiagnostic, SourcePlace } from "../model/diagnostic.ts";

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

/** A result of many lines, for a person to read. */
export function printText(text: string): void {
  process.stdout.write(printable(text));
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** `file:line:column: severity: message`, which editors can follow. */
export function tellDiagnostics(
  severity: "error" | "warning",
  listed: readonly (ListedDiagnostic & SourcePlace)[],
  fileName?: string,
): void {
  for (const { code, message, path, file = fileName, line, column } of listed) {
    const place = file === undefined ? "" : `${[file, line, column].filter(Boolean).join(":")}: `;
    tell(`${place}${severity}: ${message} (${code}${path ? ` at ${path}` : ""})`);
  }
}

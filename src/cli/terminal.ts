import { fstatSync } from "node:fs";
import type { ListedDiagnostic, SourcePlace } from "../model/diagnostic.ts";
import { printable, printableLine } from "../model/printable.ts";

/** Progress, warnings and errors, and what a model's own code prints. */
export function tell(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}

/** A line of a result. */
export function print(line: string): void {
  process.stdout.write(`${printableLine(line)}\n`);
}

const inXml = (sign: string): string => `&#${sign.charCodeAt(0)};`;

/** How a format writes a character so that its readers get it back. Those that are not listed write it as JSON does. */
const SPELLINGS: Record<string, (sign: string) => string> = {
  dot: inXml,
  html: inXml,
  junit: inXml,
  scxml: inXml,
  svg: inXml,
  mermaid: (sign) => `#${sign.charCodeAt(0)};`,
};
/** These have no such way, so a file gets their text as it is. */
const WITHOUT_ESCAPES = ["csv", "sysml"];

/** A result of many lines. */
export function printText(text: string, format = "text"): void {
  const isKept = WITHOUT_ESCAPES.includes(format) && fstatSync(process.stdout.fd).isFile();
  process.stdout.write(isKept ? text : printable(text, SPELLINGS[format]));
}

export function printJson(value: unknown): void {
  printText(`${JSON.stringify(value, null, 2)}\n`);
}

/** `file:line:column: severity: message`, which editors can follow. */
export function tellDiagnostics(
  severity: "error" | "warning",
  listed: readonly (ListedDiagnostic & SourcePlace)[],
  fileName?: string,
): void {
  for (const { code, message, path, file = fileName, line, column } of listed) {
    const place = file === undefined ? "" : `${[file, line, column].filter(Boolean).join(":")}: `;
    tell(printableLine(`${place}${severity}: ${message} (${code}${path ? ` at ${path}` : ""})`));
  }
}

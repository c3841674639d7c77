// This build of the library needs nothing from Node.
import { stringify } from "csv-stringify/browser/esm/sync";
import type { TableFormat } from "../formats.ts";
import { escapeMarkdown } from "../markdown-text.ts";
import type { Table } from "./table.ts";

/** Excel takes a file for UTF-8 only by its byte-order mark. */
function toCsv({ columns, rows }: Table): string {
  const options = { bom: true, record_delimiter: "windows", quoted_match: /[\r\n;]/ } as const;
  return stringify(
    [columns, ...rows].map((row) => row.map(asText)),
    options,
  );
}

/**
 * Puts an apostrophe before whatever a spreadsheet would calculate. That includes what follows a semicolon, a tab or a
 * line's end, since Excel cuts cells there where the comma is the decimal sign.
 */
function asText(cell: string): string {
  return cell.replace(/(^|[;\t\r\n])(?=[ "]*[=+\-@＝＋－＠])/g, "$1'");
}

function toMarkdown({ columns, rows }: Table): string {
  const line = (cells: readonly string[]): string => `| ${cells.map(escapeMarkdown).join(" | ")} |\n`;
  return `${line(columns)}|${"---|".repeat(columns.length)}\n${rows.map(line).join("")}`;
}

export function writeTable(table: Table, format: TableFormat): string {
  return format === "json" ? `${JSON.stringify(table)}\n` : format === "csv" ? toCsv(table) : toMarkdown(table);
}

import { getBOMEncoding, legacyHookDecode, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { type Diagnostic, error } from "../../model/diagnostic.ts";
import { positionsIn } from "./document.ts";

/** The file's text, with every line ending in `\n`. It is UTF-8, unless a byte-order mark says UTF-16. */
export function decodeText(source: Uint8Array | string, diagnostics: Diagnostic[]): string | undefined {
  const bytes = typeof source === "string" ? new TextEncoder().encode(source) : source;
  let text: string;
  try {
    text = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    diagnostics.push(notUtf8(bytes));
    return undefined;
  }
  if (!text.includes("\0")) return withLineFeeds(text);
  diagnostics.push(
    error("not-text", [], "The file is not text, or is UTF-16 without a byte-order mark. Save it as UTF-8."),
  );
  return undefined;
}

function withLineFeeds(text: string): string {
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

/** A lenient decoder marks each byte that it cannot read, and the first mark gives the error its place. */
function notUtf8(bytes: Uint8Array): Diagnostic {
  const [readable = ""] = legacyHookDecode(bytes).split("\ufffd", 1);
  const before = withLineFeeds(readable);
  return error("not-text", [], "The file is not UTF-8. Save it as UTF-8.", positionsIn(before)(before.length));
}

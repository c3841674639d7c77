import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { type Diagnostic, error, warning } from "../../model/diagnostic.ts";
import { isUtf8 } from "../../model/platform.ts";

/** The file's text, with every line ending in `\n`. A byte-order mark decides the encoding, else UTF-8 if it fits. */
export function decodeText(bytes: Uint8Array, diagnostics: Diagnostic[]): string | undefined {
  const fallback = isUtf8(bytes) ? "utf-8" : "windows-1252";
  const text = legacyHookDecode(bytes, fallback);
  if (text.includes("\0")) {
    diagnostics.push(
      error("not-text", [], "The file is not text, or is UTF-16 without a byte-order mark. Save it as UTF-8."),
    );
    return undefined;
  }
  const marked = getBOMEncoding(bytes);
  if (fallback !== "utf-8" && marked === "utf-8") {
    diagnostics.push(
      error("not-text", [], "The file is marked as UTF-8, but holds other bytes too. Save it again as UTF-8."),
    );
    return undefined;
  }
  if (fallback !== "utf-8" && !marked) {
    const message = "The file is not UTF-8, and was read as Windows-1252. If names look wrong, save it as UTF-8.";
    diagnostics.push(warning("encoding", [], message));
  }
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

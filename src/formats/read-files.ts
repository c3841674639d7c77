import { type Diagnostic, error, warning } from "../model/diagnostic.ts";
import type { NamedText, ReadContext, Reading } from "./format.ts";
import { decodeText } from "./text/decode-text.ts";

/** One of the files of a model. Diagnostics give its `name`. */
export interface ModelFile {
  name: string;
  content: Uint8Array | string;
}

/** Reads files as one model. Only SysML spreads a model over several. */
export function readFiles(files: readonly ModelFile[], context: ReadContext): Reading {
  const { parsers, format = "sysml", limits, root, fallbackName, skipBadFiles } = context;
  if (format !== "sysml") {
    const message = `Only SysML is read from several files, or with a root. The stated format is \`${format}\`.`;
    return { diagnostics: [error("unknown-format", [], message)] };
  }
  const texts: NamedText[] = [];
  const faults: Diagnostic[] = [];
  for (const { name, content } of files) {
    const found: Diagnostic[] = [];
    const text = decodeText(content, found);
    if (text !== undefined) texts.push({ name, text });
    for (const fault of found) faults.push({ ...fault, position: { ...fault.position, file: name || undefined } });
  }
  // What such a file declares is not known, so each use of it would be one more error.
  if (faults.length > 0 && !(skipBadFiles && texts.length > 0)) return { diagnostics: faults };
  if (texts.every(({ text }) => text.trim() === ""))
    return { diagnostics: [error("empty", [], texts.length === 1 ? "The file is empty." : "The files are empty.")] };

  const reading = parsers.readSysml(texts, { limits, root, fallbackName, skipBadFiles });
  const skipped = faults.map(({ message, position }) => warning("skipped-file", [], message, position));
  return { ...reading, diagnostics: [...skipped, ...reading.diagnostics] };
}

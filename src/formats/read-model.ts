import { type Diagnostic, error } from "../model/diagnostic.ts";
import { agentFormat } from "./agent/read-agent.ts";
import { bundleFormat } from "./bundle/read-bundle.ts";
import {
  type DocumentFormat,
  INPUT_FORMATS,
  type InputFormat,
  type ReadContext,
  type Reading,
  type TextFormat,
} from "./format.ts";
import { isMermaid } from "./mermaid/headers.ts";
import { adviceOn } from "./other-formats.ts";
import { scxmlFormat } from "./scxml/scxml-format.ts";
import { isSysml } from "./sysml/is-sysml.ts";
import { decodeText } from "./text/decode-text.ts";
import { foldedKeys, positionsIn } from "./text/document.ts";
import { hasFence } from "./text/fences.ts";
import { parseDocument, typed } from "./text/read-document.ts";
import { withoutTitle } from "./text/title-lines.ts";
import { hookFormat } from "./tg-model/read-hook.ts";
import { xstateFormat } from "./xstate/xstate-format.ts";

/** One Mermaid diagram, alone in its file. */
const mermaidFormat: TextFormat = {
  recognizes: isMermaid,
  read: (text, context) => context.parsers.readDiagrams([{ text, positionOf: positionsIn(text) }], context),
};

const sysmlFormat: TextFormat = {
  recognizes: isSysml,
  read: (text, context) => context.parsers.readSysml([{ name: "", text }], context),
};

/** Unless a format is stated, the first that recognizes a text reads it. Markdown only holds these. */
const FORMATS: Record<Exclude<InputFormat, "markdown">, { text: TextFormat } | { document: DocumentFormat }> = {
  mermaid: { text: mermaidFormat },
  scxml: { text: scxmlFormat },
  sysml: { text: sysmlFormat },
  xstate: { document: xstateFormat },
  agent: { document: agentFormat },
  bundle: { document: bundleFormat },
  "tg-model-hook": { document: hookFormat },
};

const MOST_BLOCKS_TRIED = 20;

/** Reads a model in the stated format, or else in the one that its content shows. */
export function readModel(source: Uint8Array | string, context: ReadContext): Reading {
  const diagnostics: Diagnostic[] = [];
  const text = decodeText(source, diagnostics);
  if (text === undefined) return { diagnostics };
  const reading = readText(text, context);
  return { ...reading, diagnostics: [...diagnostics, ...reading.diagnostics] };
}

function readText(text: string, context: ReadContext): Reading {
  if (text.trim() === "") return { diagnostics: [error("empty", [], "The file is empty.")] };
  // A `doc` may hold a code fence.
  if ((context.format ?? "sysml") === "sysml" && isSysml(text)) return sysmlFormat.read(text, context);
  if (hasFence(text) || context.format === "markdown")
    return readMarkdown(text, context) ?? unknownFormat(text, context);
  const bare = readBare(text, context);
  if (bare.isKnown) return bare.reading;
  return (/(```|~~~) ?mermaid/i.test(text) && readMarkdown(text, context)) || bare.reading;
}

/** A text that is the model itself, perhaps under a title. */
function readBare(whole: string, context: ReadContext): { reading: Reading; isKnown: boolean } {
  const stated = context.format && context.format !== "markdown" ? FORMATS[context.format] : undefined;
  const formats = stated ? [stated] : Object.values(FORMATS);
  const textFormats = formats.flatMap((format) => ("text" in format ? format.text : []));
  const documentFormats = formats.flatMap((format) => ("document" in format ? format.document : []));

  const text = withoutTitle(whole, (rest) => textFormats.some((format) => format.recognizes(rest)));
  const textFormat = textFormats.find((format) => format.recognizes(text) || context.format === "sysml");
  if (textFormat) return { reading: textFormat.read(text, context), isKnown: true };
  if (documentFormats.length === 0) return { reading: unknownFormat(whole, context), isKnown: false };

  const diagnostics: Diagnostic[] = [];
  const { limits, knownType } = context;
  const isKnown = knownType && ((hash: string) => knownType(hash) !== undefined);
  const document = parseDocument(text, limits, diagnostics, isKnown);
  if (!document) return { reading: adviceOn(whole) ? unknownFormat(whole, context) : { diagnostics }, isKnown: false };
  const keys = foldedKeys(document.value);
  const fitting = documentFormats.find((format) => (stated ? keys.size > 0 : format.recognizes(keys)));
  const withData = typed(document, fitting?.isData);
  const reading = fitting?.read(withData, foldedKeys(withData.value), context);
  return {
    reading: reading
      ? { ...reading, diagnostics: [...diagnostics, ...reading.diagnostics] }
      : unknownFormat(whole, context),
    isKnown: Boolean(reading),
  };
}

/** The Mermaid blocks of a Markdown file, or else the one model that stands in a code fence. */
function readMarkdown(text: string, context: ReadContext): Reading | undefined {
  const { blocks, title } = context.parsers.fencedBlocks(text);
  const diagrams = blocks.filter((block) => block.language === "mermaid" || isMermaid(block.text));
  const wantsDiagrams = [undefined, "markdown", "mermaid"].includes(context.format);
  if (diagrams.length > 0 && wantsDiagrams)
    return context.parsers.readDiagrams(diagrams, { ...context, fallbackName: context.fallbackName ?? title });

  // Empty lines take the place of all above a block, so that its diagnostics have the file's line numbers.
  const read = blocks
    .slice(0, MOST_BLOCKS_TRIED)
    .map((block) => ({ block, ...readBare("\n".repeat(block.line) + block.text, context) }));
  const [first, second] = blocks.length === 1 ? read : read.filter(({ isKnown }) => isKnown);
  if (!second && blocks.length <= MOST_BLOCKS_TRIED) return first?.reading;
  const position = { line: (second?.block ?? blocks[MOST_BLOCKS_TRIED])?.line ?? 1, column: 1 };
  return {
    diagnostics: [
      error("unknown-format", [], "More than one code block could be the model. Upload one at a time.", position),
    ],
  };
}

function unknownFormat(text: string, { format }: ReadContext): Reading {
  const expected = format ? INPUT_FORMATS[format] : Object.values(INPUT_FORMATS).join("; or ");
  const message =
    adviceOn(text) ?? `This is no model${format ? ` in the format \`${format}\`` : ""}. Expected ${expected}.`;
  return { diagnostics: [error("unknown-format", [], message, { line: 1, column: 1 })] };
}

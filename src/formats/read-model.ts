import { isMapping } from "../model/bundle.ts";
import { type Diagnostic, error } from "../model/diagnostic.ts";
import { agentFormat } from "./agent/read-agent.ts";
import { bundleFormat } from "./bundle/read-bundle.ts";
import type { DocumentFormat, ReadContext, TextFormat } from "./format.ts";
import { mermaidFormat } from "./mermaid/mermaid-format.ts";
import { isMermaid, readDiagrams } from "./mermaid/read-diagrams.ts";
import { decodeText } from "./text/decode-text.ts";
import { foldKey, type Reading } from "./text/document.ts";
import { fencedBlocks } from "./text/fenced-blocks.ts";
import { parseJson } from "./text/parse-json.ts";
import { parseYaml } from "./text/parse-yaml.ts";
import { looksLikeJson, withoutTitle } from "./text/title-lines.ts";
import { hookFormat } from "./tg-model/read-hook.ts";

// A new format is one entry in one of these lists. The first that recognizes a text reads it.
const TEXT_FORMATS: TextFormat[] = [mermaidFormat];
const DOCUMENT_FORMATS: DocumentFormat[] = [agentFormat, bundleFormat, hookFormat];

const MOST_BLOCKS_TRIED = 20;

/** Reads a model in any format, which its content alone decides. */
export function readModel(source: Uint8Array | string, context: ReadContext): Reading {
  const diagnostics: Diagnostic[] = [];
  const text = decodeText(typeof source === "string" ? Buffer.from(source) : source, diagnostics);
  if (text === undefined) return { diagnostics };
  const reading = readText(text, context);
  return { ...reading, diagnostics: [...diagnostics, ...reading.diagnostics] };
}

function readText(text: string, context: ReadContext): Reading {
  if (text.trim() === "") return { diagnostics: [error("empty", [], "The file is empty.")] };
  // Inside YAML, as in a prompt, a fence is always indented. So one at the margin makes the file Markdown.
  if (["```", "~~~"].some((fence) => text.startsWith(fence) || text.includes(`\n${fence}`))) {
    return readMarkdown(text, context) ?? unknownFormat(text);
  }
  const bare = readBare(text, context);
  if (bare.isKnown) return bare.reading;
  return (/(```|~~~) ?mermaid/i.test(text) && readMarkdown(text, context)) || bare.reading;
}

/** A text that is the model itself, perhaps under a title. */
function readBare(whole: string, context: ReadContext): { reading: Reading; isKnown: boolean } {
  const text = withoutTitle(whole, (rest) => TEXT_FORMATS.some((format) => format.recognizes(rest)));
  const textFormat = TEXT_FORMATS.find((format) => format.recognizes(text));
  if (textFormat) return { reading: textFormat.read(text, context), isKnown: true };

  const diagnostics: Diagnostic[] = [];
  const document = (looksLikeJson(text) ? parseJson : parseYaml)(text, context.limits, diagnostics);
  if (!document) return { reading: isPython(whole) ? unknownFormat(whole) : { diagnostics }, isKnown: false };
  const entries = isMapping(document.value) ? Object.entries(document.value) : [];
  const keys = new Map(entries.map(([key, value]) => [foldKey(key), value]));
  const reading = DOCUMENT_FORMATS.find((format) => format.recognizes(keys))?.read(document, keys, context);
  return {
    reading: reading ? { ...reading, diagnostics: [...diagnostics, ...reading.diagnostics] } : unknownFormat(whole),
    isKnown: Boolean(reading),
  };
}

/** The Mermaid blocks of a Markdown file, or else the one model that stands in a code fence. */
function readMarkdown(text: string, context: ReadContext): Reading | undefined {
  const { blocks, title } = fencedBlocks(text);
  const diagrams = blocks.filter((block) => block.language === "mermaid" || isMermaid(block.text));
  if (diagrams.length > 0) return readDiagrams(diagrams, { ...context, fallbackName: context.fallbackName ?? title });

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

function isPython(text: string): boolean {
  return /^(from|import) tg_model\b/m.test(text);
}

function unknownFormat(text: string): Reading {
  const message = isPython(text)
    ? "This is Python, which the server never runs. Use `behavior-projector ingest model.py:Root`."
    : "This is no model. Expected a bundle with `types` and `root`, an agent with `states:`, a Mermaid state diagram or flowchart, or Markdown that holds one.";
  return { diagnostics: [error("unknown-format", [], message, { line: 1, column: 1 })] };
}

import type { PartInstance } from "../model/bundle.ts";
import type { Diagnostic, Locate } from "../model/diagnostic.ts";
import type { Limits } from "../model/limits.ts";
import type { Document } from "./text/document.ts";
import type { FencedBlock } from "./text/fenced-blocks.ts";
import type { IsData } from "./text/yaml-literals.ts";

/** The formats that can be stated, each with how a message describes it. `read-model.ts` has their readers. */
export const INPUT_FORMATS = {
  bundle: "a bundle with `types` and `root`",
  agent: "an agent with `states:`",
  "tg-model-hook": "the output of tg-model's projection hook",
  mermaid: "a Mermaid state diagram or flowchart",
  scxml: "SCXML",
  xstate: "an XState machine as JSON",
  sysml: "SysML v2 text",
  markdown: "Markdown with a model in a code block",
} as const;

export function isSysmlName(fileName: string): boolean {
  return /\.sysml(\.gz)?$/i.test(fileName);
}

export type InputFormat = keyof typeof INPUT_FORMATS;
export const INPUT_FORMAT_NAMES = Object.keys(INPUT_FORMATS) as InputFormat[];

/** The formats in which a model can be written, each with its content type. `write-model.ts` has their writers. */
export const OUTPUT_TYPES = {
  scxml: "application/scxml+xml",
  xstate: "application/json",
  // As JavaScript, a page of this origin could load it as a script.
  "xstate-js": "text/plain",
  mermaid: "text/plain",
  sysml: "text/plain",
} as const;

export type OutputFormat = keyof typeof OUTPUT_TYPES;
export const OUTPUT_FORMATS = Object.keys(OUTPUT_TYPES) as OutputFormat[];

/** What a reader makes of a text. With errors there may still be a bundle, in which to look for further errors. */
export interface Reading {
  /** Each type is as a bundle would spell it, and is still to be given to `readType`. */
  bundle?: { types: ReadonlyMap<string, unknown>; root: PartInstance };
  diagnostics: Diagnostic[];
  /** Finds paths of the bundle in the text. */
  locate?: Locate;
  /** The hash of the JSON from which one of the types was parsed, where that is at hand. */
  hashOf?: Document["hashOf"];
}

/** A Mermaid diagram, in a code block or alone in its file. */
export type Block = Pick<FencedBlock, "text" | "heading" | "positionOf">;

/** One of the files of a SysML model. Its diagnostics give its `name`, unless that is empty. */
export interface NamedText {
  name: string;
  text: string;
}

export type SysmlContext = Pick<ReadContext, "limits" | "root" | "fallbackName" | "skipBadFiles">;

/** These take a quarter of a second to load. They are handed in, so that they can be loaded when they are called. */
export interface LargeParsers {
  readDiagrams(blocks: readonly Block[], context: ReadContext): Reading;
  fencedBlocks(text: string): { blocks: FencedBlock[]; title?: string };
  readScxml(text: string, context: ReadContext): Reading;
  readXState(document: Document, context: ReadContext): Reading;
  readSysml(texts: readonly NamedText[], context: SysmlContext): Reading;
}

export interface ReadContext {
  parsers: LargeParsers;
  format?: InputFormat;
  limits: Limits;
  /** What to call a model that has no name of its own. */
  fallbackName?: string;
  /** A Markdown file's diagrams that have errors are left out, with the warning `skipped-block` for each error. */
  skipBadBlocks?: boolean;
  /** A SysML file that does not parse is left out unless the root needs it, with the warning `skipped-file`. */
  skipBadFiles?: boolean;
  /** The name of a SysML model's root. */
  root?: string;
  /** What is remembered of the type that was written with this hash, so that it need not be parsed again. */
  knownType?(hash: string): { declarations: number } | undefined;
}

/** A format with a syntax of its own. */
export interface TextFormat {
  recognizes(text: string): boolean;
  read(text: string, context: ReadContext): Reading;
}

/** A format that is written in JSON or YAML. */
export interface DocumentFormat {
  /** `keys` holds the document's top-level values by folded key. */
  recognizes(keys: ReadonlyMap<string, unknown>): boolean;
  /** Where an unquoted `3` or `true` in YAML is a number or a boolean. Anywhere else it is a name. */
  isData?: IsData;
  read(document: Document, keys: ReadonlyMap<string, unknown>, context: ReadContext): Reading;
}

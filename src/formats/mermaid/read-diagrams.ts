import { preprocess } from "@mermaid-js/core/preprocess";
import type { PartInstance } from "../../model/bundle.ts";
import { type Diagnostic, error, isError, warning } from "../../model/diagnostic.ts";
import type { Limits } from "../../model/limits.ts";
import { resolveType } from "../../model/resolve-type.ts";
import { readersFor, readType } from "../bundle/read-type.ts";
import type { Block, ReadContext, Reading } from "../format.ts";
import { missingName, onePartBundle } from "../translation.ts";
import { notCarried, type ReadDiagram } from "./diagram.ts";
import { headerOf, kindOf } from "./headers.ts";
import { readFlowchart } from "./read-flowchart.ts";
import { readStateDiagram } from "./read-state-diagram.ts";

const READERS = { state: readStateDiagram, flowchart: readFlowchart };

interface ReadBlock {
  name: string;
  title?: string;
  /** Absent after an error. */
  diagram?: ReadDiagram;
  diagnostics: Diagnostic[];
}

/** A block with errors has its name too, so that mending or skipping it renames no other. */
function readBlocks(blocks: readonly Block[], limits: Limits, skipped: Diagnostic[]): ReadBlock[] {
  const names = new Set<string>();
  const lastTwins = new Map<string, number>();
  return blocks.map(withoutTrailingSpaces).flatMap((block) => {
    const { line, offset } = headerOf(block.text);
    const kind = kindOf(line);
    const read = kind && READERS[kind];
    if (!read) {
      const message = "Only state diagrams and flowcharts are read. This diagram was skipped.";
      skipped.push(notCarried(message, block.positionOf(offset)));
      return [];
    }
    const diagnostics: Diagnostic[] = [];
    const diagram = read({ ...block, text: withTidyHeader(block.text, offset) }, limits, diagnostics);
    const title = preprocess(block.text.slice(0, offset)).frontMatter?.title;
    const wanted = title || block.heading || "diagram";
    let name = wanted;
    let twin = lastTwins.get(wanted) ?? 1;
    while (names.has(name)) name = `${wanted} ${++twin}`;
    names.add(name);
    lastTwins.set(wanted, twin);
    return { name, title, diagram, diagnostics };
  });
}

/** A block's errors, with those that would otherwise show only once the whole model is checked. */
function errorsIn({ diagram, diagnostics }: ReadBlock, limits: Limits): Diagnostic[] {
  if (!diagram || diagnostics.some(isError)) return diagnostics.filter(isError);
  const found: Diagnostic[] = [];
  const type = readType(diagram.type.written(diagram.settings), limits, found);
  return (found.some(isError) ? found : resolveType(type, limits).diagnostics)
    .filter(isError)
    .map((fault) => ({ ...fault, at: [], position: diagram.type.placeOf(fault.at) }));
}

/** Where no block is good, the errors stand. */
function withoutBadBlocks(blocks: ReadBlock[], limits: Limits): ReadBlock[] {
  const sifted = blocks.map((block): ReadBlock => {
    const errors = errorsIn(block, limits);
    if (errors.length === 0) return block;
    const diagnostics = errors.map(({ message, position }) => warning("skipped-block", [], message, position));
    return { name: block.name, diagnostics };
  });
  return sifted.some(({ diagram }) => diagram) ? sifted : blocks;
}

/** Each diagram is a part, or the root itself if it is the only one. */
export function readDiagrams(blocks: readonly Block[], { limits, fallbackName, skipBadBlocks }: ReadContext): Reading {
  const otherKinds: Diagnostic[] = [];
  const all = readBlocks(blocks, limits, otherKinds);
  const read = skipBadBlocks && all.length > 1 ? withoutBadBlocks(all, limits) : all;
  const diagnostics = [...otherKinds, ...read.flatMap((block) => block.diagnostics)].sort(
    (a, b) => (a.position?.line ?? 0) - (b.position?.line ?? 0),
  );
  const diagrams = new Map(read.flatMap(({ name, diagram }) => (diagram ? [[name, diagram] as const] : [])));
  const [only] = diagrams.values();
  if (!only) {
    const nothing = "There is no state diagram or flowchart to read.";
    if (read.length === 0) diagnostics.push(error("unknown-format", [], nothing, blocks[0]?.positionOf(0)));
    return { diagnostics };
  }
  const name = (read.length === 1 && read[0]?.title) || fallbackName;
  if (name === undefined) return { diagnostics: [...diagnostics, missingName()] };

  if (read.length === 1) {
    const bundle = onePartBundle(name, only.type.written(only.settings), limits, diagnostics);
    return { bundle, diagnostics, locate: (paths) => paths.map((path) => only.type.placeOf(path.slice(2))) };
  }
  // No heading can be this, since a name from one is trimmed.
  const rootType = " document";
  const types = new Map<string, unknown>([[rootType, {}]]);
  const { readName } = readersFor(limits);
  const parts = [...diagrams].map(([partName, diagram]): PartInstance => {
    types.set(partName, diagram.type.written(diagram.settings));
    return { name: readName(partName, diagnostics), type: partName, parts: [] };
  });
  return {
    bundle: {
      types,
      root: { name: readName(name, diagnostics), type: rootType, parts },
    },
    diagnostics,
    locate: (paths) => paths.map((path) => diagrams.get(String(path[1]))?.type.placeOf(path.slice(2))),
  };
}

/** Mermaid refuses spaces after some statements. They move behind the line break, so that no position changes. */
function withoutTrailingSpaces(block: Block): Block {
  const moved = (line: string): string => `${line.trimEnd()}\n${" ".repeat(line.length - line.trimEnd().length)}`;
  const { offset } = headerOf(block.text);
  return { ...block, text: block.text.slice(0, offset) + block.text.slice(offset).split("\n").map(moved).join("") };
}

/** Mermaid's keyword in its own letter case. The length stays, and so do all positions. */
function withTidyHeader(text: string, offset: number): string {
  const tidy = (_: string, keyword: string, direction = ""): string =>
    keyword.toLowerCase().replace("statediagram", "stateDiagram") + direction.toUpperCase();
  return text.slice(0, offset) + text.slice(offset).replace(/^([\w-]+)([ \t]+[a-z]{2}\b)?/i, tidy);
}

import type { TextFormat } from "../format.ts";
import { positionsIn } from "../text/document.ts";
import { isMermaid, readDiagrams } from "./read-diagrams.ts";

/** One Mermaid diagram, alone in its file. */
export const mermaidFormat: TextFormat = {
  recognizes: isMermaid,
  read: (text, context) => readDiagrams([{ text, positionOf: positionsIn(text) }], context),
};

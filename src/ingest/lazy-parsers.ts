import { createRequire } from "node:module";
import type { LargeParsers } from "../formats/format.ts";

// Reading does not wait for promises, and only `require` loads a module without one.
const require = createRequire(import.meta.url);

/** Each is loaded when it is first called. Most models need none. */
export const LAZY_PARSERS: LargeParsers = {
  readDiagrams: (blocks, context) => require("../formats/mermaid/read-diagrams.js").readDiagrams(blocks, context),
  fencedBlocks: (text) => require("../formats/text/fenced-blocks.js").fencedBlocks(text),
  readScxml: (text, context) => require("../formats/scxml/read-scxml.js").readScxml(text, context),
  readXState: (document, context) => require("../formats/xstate/read-xstate.js").readXState(document, context),
  readSysml: (texts, context) => require("../formats/sysml/read/read-sysml.js").readSysml(texts, context),
};

import type { OutputFormat } from "./format.ts";
import { writeMermaid } from "./mermaid/write-mermaid.ts";
import type { Writer } from "./model-part.ts";
import { writeScxml } from "./scxml/write-scxml.ts";
import { writeSysml } from "./sysml/write/write-sysml.ts";
import { writeXState, writeXStateModule } from "./xstate/write-xstate.ts";

export const WRITERS: Record<OutputFormat, Writer> = {
  scxml: writeScxml,
  xstate: writeXState,
  "xstate-js": writeXStateModule,
  mermaid: writeMermaid,
  sysml: writeSysml,
};

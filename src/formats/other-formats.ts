import { firstTag } from "./scxml/scxml-format.ts";

/** Texts that people try, and that are no input. Each has a sign to know it by, and what to do. */
const OTHER_FORMATS: [sign: RegExp, message: string][] = [
  [
    /^(from|import) tg_model\b/m,
    "This is Python, which the server never runs. Use `behavior-projector ingest model.py:Root`.",
  ],
  [
    /^[ \t]*@start(uml|state)\b/im,
    "This is PlantUML, which is not read. Mermaid's state diagrams are nearly the same: put `stateDiagram-v2` in place of `@startuml`, remove `@enduml`, and write each arrow as `-->`.",
  ],
  [
    /\b(createMachine|Machine)(<[^(\n]{0,200})?\(|from ["']xstate["']/,
    "This is JavaScript or TypeScript, which the server never runs. Use `behavior-projector ingest machine.ts:name`, or upload the machine as JSON.",
  ],
  [
    /^[ \t]*\[\*\][ \t]*-+\w*-*>/m,
    "This is a state diagram without its first line, or PlantUML, which is not read. Put `stateDiagram-v2` above it, and write each arrow as `-->`.",
  ],
];

/** What to tell of a text that no reader knows, if it is of a known kind. */
export function adviceOn(text: string): string | undefined {
  const tag = firstTag(text);
  if (tag && tag !== "scxml") return `This is XML whose root is <${tag}>. Of XML, only SCXML is read.`;
  return OTHER_FORMATS.find(([sign]) => sign.test(text))?.[1];
}

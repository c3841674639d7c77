import { spellName } from "./write/spell-text.ts";

// What a model can say and SysML has no words for, as metadata. The reader knows this package without its file.

export const RULES_PACKAGE = "BehaviorRules";

/** Each definition's doc, and its attributes with their types. */
export const METADATA = {
  Rule: {
    doc: "A rule of the part or the requirement in which it stands. Its texts are conditions.",
    attributes: {
      never: "String",
      reachable: "String",
      always_reachable: "String",
      after: "String",
      until: "String",
      whenever: "String",
      within: "String",
      eventually: "String",
      given: "String[0..*]",
      tolerates: "Integer",
      verifies: "String[0..*]",
    },
  },
  Fault: { doc: "The item or the transition's event is a fault, which a rule's tolerates counts.", attributes: {} },
  Input: {
    doc: "The world can give the transition's event, even if a part sends it too. One without a trigger waits for the world.",
    attributes: {},
  },
  NoInput: { doc: "The world never gives the transition's event, even if no part sends it.", attributes: {} },
  Internal: { doc: "The transition does not leave its source.", attributes: {} },
  Final: { doc: "The state is an end of the machine around it.", attributes: {} },
  Choice: { doc: "The state is left as soon as the guard of one of its transitions holds.", attributes: {} },
  Fork: { doc: "The state takes all its transitions at once.", attributes: {} },
  Join: { doc: "The state waits for all transitions that lead to it.", attributes: {} },
  History: {
    doc: "The state restores the one that its parent was last left in, and if it is deep those inside that too.",
    attributes: { deep: "Boolean" },
  },
  Holds: {
    doc: "The attribute is true while this condition holds, which may test states.",
    attributes: { condition: "String" },
  },
  Runs: {
    doc: "The action runs these statements, which SysML has no words for.",
    attributes: { statements: "String" },
  },
  Named: { doc: "The element goes by this name, which SysML does not allow it there.", attributes: { name: "String" } },
  FlowsOnly: { doc: "The connection carries only what a flow along it names.", attributes: {} },
  Window: {
    doc: 'The transition can fire before its delay is over, from the time earliest on, such as "2 s". If it is open, it can fire after its delay, and need not.',
    attributes: { earliest: "String", open: "Boolean" },
  },
} as const satisfies Record<string, { doc: string; attributes: Record<string, string> }>;

export type MetadataName = keyof typeof METADATA;

/** The package as SysML text, with all its definitions or only these. */
export function printRulesPackage(names = Object.keys(METADATA) as MetadataName[]): string {
  const definitions = names.flatMap((name) => {
    const { doc, attributes } = METADATA[name];
    const declared = Object.entries(attributes).map(
      ([key, type]) =>
        `    attribute ${spellName(key)} : ScalarValues::${type.includes("[") ? type : `${type}[0..1]`};`,
    );
    return [`metadata def ${name} {`, `    doc /* ${doc} */`, ...declared, "}"];
  });
  return [`library package ${RULES_PACKAGE} {`, ...definitions.map((line) => `    ${line}`), "}", ""].join("\n");
}

const COMMENT = /\s*(?:\/\/?\*[\s\S]*?\*\/|\/\/.*)/y;
const NAME = String.raw`(?:<[^>\n]{1,200}>\s*)?(?:[\p{L}\p{N}_]+|'[^'\n]{1,1000}')`;
const KIND = "(?:part|state|action|item|port|attribute|enum|requirement|interface|connection|constraint|calc|metadata)";
const OPENING = new RegExp(
  String.raw`\s*(?:(?:public|private|standard|library|abstract)\s+){0,3}(?:import\s+${NAME}\s*::|${KIND}\s+def\s+${NAME}|(?:package|${KIND})\s+${NAME}\s*(?:[{;:]|parallel\b|\/[/*]))`,
  "uy",
);

/** Whether the first thing after any comments is a declaration of SysML. */
export function isSysml(text: string): boolean {
  let at = 0;
  for (COMMENT.lastIndex = 0; COMMENT.test(text); ) at = COMMENT.lastIndex;
  OPENING.lastIndex = at;
  const [opening] = OPENING.exec(text) ?? [];
  // Mermaid and PlantUML have `state NAME {` too, but no semicolons.
  return opening !== undefined && (!opening.trimStart().startsWith("state") || text.includes(";", at));
}

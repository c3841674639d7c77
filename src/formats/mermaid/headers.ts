const HEADERS: [header: RegExp, kind: "state" | "flowchart"][] = [
  [/^stateDiagram(-v2)?(?![\w-]|\s*:)/i, "state"],
  [/^(flowchart(-elk)?|graph)(\s+(TB|TD|BT|RL|LR|[<>^v])\b|\s*(;|%%|$))/i, "flowchart"],
];
const OTHER_HEADER =
  /^(\w+Diagram(-v2)?|gantt|pie|journey|gitGraph|mindmap|timeline|quadrantChart|kanban|\w+-beta)\s*$/;

/** The first line past front matter, directives and comments, with its offset. */
export function headerOf(text: string): { line: string; offset: number } {
  // Past the last end of a directive, none is looked for. Each `%%{` there would search the whole rest.
  const lastDirectiveEnd = text.includes("%") ? text.lastIndexOf("}%%") : -1;
  const withDirectives = /\s+|%%\{[\s\S]*?\}%%|%%.*/y;
  const withoutDirectives = /\s+|%%.*/y;
  let offset = /^\s*---[ \t]*\n[\s\S]*?\n[ \t]*---[ \t]*\n/.exec(text)?.[0].length ?? 0;
  for (;;) {
    const skipped = offset < lastDirectiveEnd ? withDirectives : withoutDirectives;
    skipped.lastIndex = offset;
    if (!skipped.test(text)) return { line: text.slice(offset, offset + 200).split("\n")[0] ?? "", offset };
    offset = skipped.lastIndex;
  }
}

/** Which of the diagrams that are read has this header. */
export function kindOf(line: string): "state" | "flowchart" | undefined {
  return HEADERS.find(([header]) => header.test(line))?.[1];
}

export function isMermaid(text: string): boolean {
  const { line } = headerOf(text);
  return OTHER_HEADER.test(line) || kindOf(line) !== undefined;
}

import { escapeMermaid, indent, titled } from "../formats/mermaid/mermaid-text.ts";
import type { SequenceViewData } from "../records/views.ts";
import { inLines } from "./mermaid-text.ts";
import { shortNames } from "./notation.ts";
import { lifelineLabel, messageLines, resultLines } from "./sequence-notation.ts";
import { wrap } from "./text/wrap.ts";

const OUTSIDE = "outside";
const NOTE_CHARACTERS = 44;

export function sequenceMermaid({ name, lifelines, messages, failure }: SequenceViewData): string {
  const shortName = shortNames("p");
  const nameOf = (id: string | null): string => (id === null ? OUTSIDE : shortName(id));
  const paths = new Map<string | null, string>(lifelines.map(({ id, path }) => [id, path]));
  function note(id: string | null, lines: readonly string[]): string[] {
    const text = inLines(lines);
    return text ? [`Note over ${nameOf(id)}: ${text}`] : [];
  }
  function failureAfter(id: string | null): string[] {
    if (failure?.after !== id) return [];
    const text = inLines(wrap(failure.message, NOTE_CHARACTERS));
    return ["rect rgb(255, 235, 233)", ...indent([`Note over ${nameOf(failure.lifeline)}: ${text}`]), "end"];
  }

  const lines = [
    `actor ${OUTSIDE}`,
    ...lifelines.map((lifeline) => `participant ${nameOf(lifeline.id)} as ${escapeMermaid(lifelineLabel(lifeline))}`),
    ...lifelines.flatMap(({ id, initial }) => note(id, [initial.join(", ")])),
    ...failureAfter(null),
    ...messages.flatMap((message) => {
      const { id, source, target, outcome } = message;
      const arrow = outcome === "fired" || target === null ? "->>" : "-x";
      const line = `${nameOf(source)}${arrow}${nameOf(target)}: ${inLines(messageLines(message))}`;
      return [line, ...note(target, resultLines(message, paths.get(target))), ...failureAfter(id)];
    }),
  ];
  return [...titled(name), "sequenceDiagram", ...indent(lines), ""].join("\n");
}

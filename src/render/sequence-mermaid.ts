import { escapeMermaid, indent, titled } from "../formats/mermaid/mermaid-text.ts";
import type { SequenceViewData } from "../records/views.ts";
import { shortNames } from "./notation.ts";
import { lifelineLabel, messageLabel, newStates } from "./sequence-notation.ts";
import { wrap } from "./text/wrap.ts";

const OUTSIDE = "outside";
const NOTE_CHARACTERS = 44;

export function sequenceMermaid({ name, lifelines, messages, failure }: SequenceViewData): string {
  const shortName = shortNames("p");
  const nameOf = (id: string | null): string => (id === null ? OUTSIDE : shortName(id));
  const note = (id: string | null, text?: string): string[] =>
    text ? [`Note over ${nameOf(id)}: ${escapeMermaid(text)}`] : [];
  function failureAfter(id: string | null): string[] {
    if (failure?.after !== id) return [];
    const text = wrap(failure.message, NOTE_CHARACTERS).map(escapeMermaid).join("<br/>");
    return ["rect rgb(255, 235, 233)", ...indent([`Note over ${nameOf(failure.lifeline)}: ${text}`]), "end"];
  }

  const lines = [
    `actor ${OUTSIDE}`,
    ...lifelines.map((lifeline) => `participant ${nameOf(lifeline.id)} as ${escapeMermaid(lifelineLabel(lifeline))}`),
    ...lifelines.flatMap(({ id, initial }) => note(id, initial.join(", "))),
    ...failureAfter(null),
    ...messages.flatMap((message) => {
      const { id, source, target, outcome } = message;
      const arrow = outcome === "fired" || target === null ? "->>" : "-x";
      const line = `${nameOf(source)}${arrow}${nameOf(target)}: ${escapeMermaid(messageLabel(message))}`;
      return [line, ...note(target, newStates(message)), ...failureAfter(id)];
    }),
  ];
  return [...titled(name), "sequenceDiagram", ...indent(lines), ""].join("\n");
}

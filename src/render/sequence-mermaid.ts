import { escapeMermaid, indent, titled } from "../formats/mermaid/mermaid-text.ts";
import { groupBy } from "../model/collections.ts";
import type { SequenceViewData } from "../records/views.ts";
import { inLines } from "./mermaid-text.ts";
import { shortNames } from "./notation.ts";
import { clockText, lifelineLabel, messageLines, messageTimes, resultLines } from "./sequence-notation.ts";
import { wrap } from "./text/wrap.ts";

const OUTSIDE = "outside";
const NOTE_CHARACTERS = 44;
const RED = "rect rgb(255, 235, 233)";

export function sequenceMermaid({ name, lifelines, messages, marks = [], failure }: SequenceViewData): string {
  const shortName = shortNames("p");
  const nameOf = (id: string | null): string => (id === null ? OUTSIDE : shortName(id));
  const paths = new Map<string | null, string>(lifelines.map(({ id, path }) => [id, path]));
  function note(id: string | null, lines: readonly string[]): string[] {
    const text = inLines(lines);
    return text ? [`Note over ${nameOf(id)}: ${text}`] : [];
  }
  const times = messageTimes(messages);
  const marksAfter = groupBy(marks, ({ after }) => after);
  const loop = marks.find(({ kind }) => kind === "loop");
  const lastId = messages.at(-1)?.id ?? null;
  const across = [OUTSIDE, ...lifelines.map(({ id }) => nameOf(id)).slice(-1)];
  function markLines({ kind, text, time }: (typeof marks)[number]): string[] {
    if (kind === "loop") return [`loop ${escapeMermaid(text)}`];
    const words = [...(time === undefined ? [] : [`at ${clockText(time)}`]), ...wrap(text, NOTE_CHARACTERS)];
    const line = `Note over ${across.join(",")}: ${inLines(words)}`;
    return kind === "deadline" ? [RED, ...indent([line]), "end"] : [line];
  }
  function failureAfter(id: string | null): string[] {
    if (failure?.after !== id) return [];
    const text = inLines(wrap(failure.message, NOTE_CHARACTERS));
    return [RED, ...indent([`Note over ${nameOf(failure.lifeline)}: ${text}`]), "end"];
  }
  const after = (id: string | null): string[] => [
    ...(marksAfter.get(id) ?? []).flatMap(markLines),
    ...(loop && id === lastId ? ["end"] : []),
    ...failureAfter(id),
  ];

  const lines = [
    `actor ${OUTSIDE}`,
    ...lifelines.map((lifeline) => `participant ${nameOf(lifeline.id)} as ${escapeMermaid(lifelineLabel(lifeline))}`),
    ...lifelines.flatMap(({ id, initial }) => note(id, [initial.join(", ")])),
    ...after(null),
    ...messages.flatMap((message) => {
      const { id, source, target, outcome, timer } = message;
      const arrow = outcome === "fired" || target === null ? "->>" : "-x";
      const words = [...(times.has(message) ? [`at ${times.get(message)}`] : []), ...messageLines(message)];
      const line = `${nameOf(source ?? (timer ? target : null))}${arrow}${nameOf(target)}: ${inLines(words)}`;
      return [line, ...note(target, resultLines(message, paths.get(target))), ...after(id)];
    }),
  ];
  return [...titled(name), "sequenceDiagram", ...indent(lines), ""].join("\n");
}

import type { Rule } from "../api/shapes.ts";
import { rules } from "../state/findings.ts";
import { Badge } from "./badge.tsx";
import { ElementLink } from "./element-link.tsx";
import { useFirst } from "./show-more.tsx";

const MEANINGS: Record<Rule["verdict"], string> = {
  passed: "Proved for every run.",
  failed: "A finding has the run that breaks it.",
  unknown: "A finding says why it could not be decided.",
};
const OF_REACHABLE = { ...MEANINGS, passed: "A run leads there.", failed: "No run leads there." };

/** The rules of the part and all below it. One that is proved has no finding, and is seen only here. */
export function RuleList() {
  const { value = [], error } = rules.value;
  const { first, more } = useFirst(value, 10);
  if (value.length === 0 && !error) return null;
  return (
    <section id="rules">
      <h2>Rules</h2>
      {error && <p class="error">{error.message}</p>}
      <ul class="rules">
        {first.map(({ name, part, part_id, doc, kind, says, verdict }) => (
          <li key={`${part_id} ${name}`}>
            <ElementLink part={part_id} view="state" focus={part_id} about={`rule:${name}`}>
              <Badge word={verdict} /> <strong>{name}</strong> <span class="quiet">{part}</span>
            </ElementLink>
            {doc && <p>{doc}</p>}
            <p>
              <code>{says}</code>
            </p>
            <p class="quiet">{(kind === "reachable" ? OF_REACHABLE : MEANINGS)[verdict]}</p>
          </li>
        ))}
      </ul>
      {more}
    </section>
  );
}

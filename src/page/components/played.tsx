import { diff } from "../state/diff.ts";
import { findingKey, findings } from "../state/findings.ts";
import { place } from "../state/place.ts";
import { scenarioKey, scenarios } from "../state/run.ts";
import { Badge } from "./badge.tsx";

/** The finding or scenario that the run is there to show. */
export function Played() {
  const { plays } = place.value;
  if (!plays) return null;
  const known = [...(findings.value.value?.entries ?? []), ...(diff.value.value?.findings.new ?? [])];
  const finding = known.find((each) => findingKey(each) === plays);
  const scenario = scenarios.value.value?.find((each) => scenarioKey(each) === plays);
  const word = finding?.severity ?? scenario?.verdict;
  if (!word) return null;
  return (
    <p id="played" class="played">
      <Badge word={word} /> {finding?.message ?? (scenario?.message || scenario?.name)}
    </p>
  );
}

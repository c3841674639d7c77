import type { Finding } from "../api/shapes.ts";
import { findingKey, rulePathOf } from "../state/findings.ts";
import { Badge } from "./badge.tsx";
import { ElementLink } from "./element-link.tsx";
import { PlayButton } from "./play-button.tsx";

/** `fate` is set for a finding of the compared revision. Its run is not one of the revision that is shown. */
export function FindingEntry({ finding, fate }: { finding: Finding; fate?: string }) {
  const { code, severity, message, name, part, part_id, element_id, view } = finding;
  return (
    <>
      <ElementLink part={part_id} view={view} focus={element_id} about={`${code}:${name}`}>
        <Badge word={fate ?? severity} /> <span class="quiet">{part}</span>
        <span class="text">{message}</span>
      </ElementLink>
      {!fate && <PlayFinding finding={finding} />}
    </>
  );
}

/** Nothing for a finding that has no run. */
export function PlayFinding({ finding }: { finding: Finding }) {
  const { code, name, part_id, steps, steps_view_id, loop_from } = finding;
  if (!steps || !steps_view_id) return null;
  return (
    <PlayButton
      steps={steps}
      on={steps_view_id}
      about={part_id}
      plays={findingKey(finding)}
      rule={rulePathOf(finding)}
      scenario={code === "scenario-fails" ? name : undefined}
      loop={loop_from}
    />
  );
}

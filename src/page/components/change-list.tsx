import type { ComponentChildren } from "preact";
import type { Diff, Finding, StateChange, VerdictChange } from "../api/shapes.ts";
import { diff } from "../state/diff.ts";
import { Badge } from "./badge.tsx";
import { ChangeEntry } from "./change-entry.tsx";
import { ElementLink } from "./element-link.tsx";
import { FindingEntry } from "./finding-entry.tsx";
import { useFirst } from "./show-more.tsx";

const SEVERITIES = ["error", "warning", "note"];

export function ChangeList() {
  const { value, error, isLoading } = diff.value;
  return (
    <>
      {isLoading && <p class="loading">Comparing…</p>}
      {error && (
        <p class="error" role="alert">
          {error.message}
        </p>
      )}
      {value && <Groups {...value} />}
    </>
  );
}

/** What the change does comes first, with the bad news open. What was edited follows. */
function Groups({ changes, findings, verdicts, states, caveats }: Diff) {
  return (
    <>
      {caveats.map((caveat) => (
        <p key={caveat} class="warning">
          {caveat}
        </p>
      ))}
      {changes.length === 0 && <p class="quiet">Nothing differs between the two revisions.</p>}
      <Group title="Verdicts" entries={verdicts} isOpen>
        {(verdict) => <VerdictEntry {...verdict} />}
      </Group>
      <Group title="New findings" entries={errorsFirst(findings.new)} isOpen={findings.new.some(isError)}>
        {(finding) => <FindingEntry finding={finding} />}
      </Group>
      <Group title="Mended findings" entries={errorsFirst(findings.mended)}>
        {(finding) => <FindingEntry finding={finding} fate="mended" />}
      </Group>
      <Group title="Gone, but not shown to be mended" entries={errorsFirst(findings.no_longer_reported)}>
        {(finding) => <FindingEntry finding={finding} fate="gone" />}
      </Group>
      <Group title="States now out of reach" entries={states.now_unreachable} isOpen>
        {(state) => <StateEntry {...state} />}
      </Group>
      <Group title="States now in reach" entries={states.now_reachable}>
        {(state) => <StateEntry {...state} />}
      </Group>
      <Group title="Edits" entries={changes} isOpen>
        {(change) => <ChangeEntry {...change} />}
      </Group>
    </>
  );
}

function isError({ severity }: Finding): boolean {
  return severity === "error";
}

function errorsFirst(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}

interface GroupProps<T> {
  title: string;
  entries: readonly T[];
  isOpen?: boolean;
  children(entry: T): ComponentChildren;
}

function Group<T>({ title, entries, isOpen, children }: GroupProps<T>) {
  const { first, more } = useFirst(entries);
  if (entries.length === 0) return null;
  return (
    <details class="group" open={isOpen}>
      <summary>
        {title} <span class="count">{entries.length.toLocaleString("en")}</span>
      </summary>
      <ul class="cards">
        {first.map((entry) => (
          <li key={entry}>{children(entry)}</li>
        ))}
      </ul>
      {more}
    </details>
  );
}

function VerdictEntry({ kind, part, name, before, after }: VerdictChange) {
  return (
    <div class="verdict">
      <Badge word={before ?? "absent"} /> → <Badge word={after ?? "absent"} /> <span class="quiet">{part}</span>
      <span class="text">
        {kind} <strong>{name}</strong>
      </span>
    </div>
  );
}

function StateEntry({ part, part_id, element_id, name }: StateChange) {
  return (
    <ElementLink part={part_id} view="state" focus={element_id} about={`reach:${name}`}>
      <strong>{name}</strong> <span class="quiet">{part}</span>
    </ElementLink>
  );
}

import { fetchMoreFindings, findings } from "../state/findings.ts";
import { shown } from "../state/shown.ts";
import { FindingEntry } from "./finding-entry.tsx";
import { RuleList } from "./rule-list.tsx";
import { ShowMore } from "./show-more.tsx";

export function FindingList() {
  const { value, error, isLoading } = findings.value;
  const { entries = [], total = 0 } = value ?? {};
  return (
    <>
      {shown.value?.removed.has(shown.value.part.id) && <p class="quiet">None, since this part was removed.</p>}
      {isLoading && <p class="loading">Looking…</p>}
      {value && total === 0 && <p class="quiet">None in this part or below it.</p>}
      <ul class="cards">
        {entries.map((finding) => (
          <li key={finding}>
            <FindingEntry finding={finding} />
          </li>
        ))}
      </ul>
      {error && (
        <p class="error" role="alert">
          {error.message}
        </p>
      )}
      <ShowMore count={entries.length} total={total} onShow={fetchMoreFindings} />
      <RuleList />
    </>
  );
}

import { diff } from "../state/diff.ts";
import { findings } from "../state/findings.ts";
import { placeKeepingFocus } from "../state/links.ts";
import { panel } from "../state/panel.ts";
import { place } from "../state/place.ts";
import { ChangeList } from "./change-list.tsx";
import { FindingList } from "./finding-list.tsx";
import { Link } from "./link.tsx";
import { RunPanel } from "./run-panel.tsx";

const CONTENTS = { findings: FindingList, changes: ChangeList, run: RunPanel };

export function Panels() {
  const Content = CONTENTS[panel.value];
  const { view, compare } = place.value;
  return (
    <div class="panels">
      <nav class="tabs" aria-label="Panels">
        <Link to={placeKeepingFocus({ panel: "findings" })} isCurrent={panel.value === "findings"}>
          Findings <Count of={findings.value.value?.total} />
        </Link>
        {compare && (
          <Link to={placeKeepingFocus({ panel: "changes" })} isCurrent={panel.value === "changes"}>
            Changes <Count of={diff.value.value?.changes.length} />
          </Link>
        )}
        {/* A run has nothing to mark among actions or in a table. */}
        <Link
          to={placeKeepingFocus({
            panel: "run",
            ...((view === "action" || view === "tables") && { view: undefined, focus: undefined }),
          })}
          isCurrent={panel.value === "run"}
        >
          Run
        </Link>
      </nav>
      <div key={panel.value} id={panel.value} class="panel">
        <Content />
      </div>
    </div>
  );
}

function Count({ of }: { of: number | undefined }) {
  return of === undefined ? null : <span class="count">{of.toLocaleString("en")}</span>;
}

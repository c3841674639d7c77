import { placeKeepingFocus } from "../state/links.ts";
import { place } from "../state/place.ts";
import { revisions, type Shown } from "../state/shown.ts";
import { Link } from "./link.tsx";

export function Notices({ shown: { note, revision, model } }: { shown: Shown }) {
  const { compare } = place.value;
  const { value: kept, isLoading } = revisions.value;
  // 0 stands for no model at all, which is always there to compare with.
  const isLost = (wanted: number): boolean =>
    wanted > 0 && !isLoading && kept?.some((each) => each.revision === wanted) === false;
  return (
    <div role="status">
      {note && <p class="notice">{note}</p>}
      {revision !== model.revision && (
        <p class="notice">
          {isLost(revision) ? `Revision ${revision} is not kept.` : `This is revision ${revision}.`}{" "}
          <Link to={placeKeepingFocus({ revision: undefined })}>Show the latest, {model.revision}</Link>
        </p>
      )}
      {isLost(Number(compare)) && (
        <p class="notice">
          Revision {compare} is not kept. <Link to={placeKeepingFocus({ compare: undefined })}>Stop comparing</Link>
        </p>
      )}
    </div>
  );
}

import { placeKeepingFocus } from "../state/links.ts";
import type { Shown } from "../state/shown.ts";
import { Link } from "./link.tsx";

export function Notices({ shown: { note, revision, model } }: { shown: Shown }) {
  return (
    <div role="status">
      {note && <p class="notice">{note}</p>}
      {revision !== model.revision && (
        <p class="notice">
          This is revision {revision}.{" "}
          <Link to={placeKeepingFocus({ revision: undefined })}>Show the latest, {model.revision}</Link>
        </p>
      )}
    </div>
  );
}

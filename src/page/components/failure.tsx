import { ApiError } from "../api/client.ts";
import type { Part } from "../api/shapes.ts";
import { view } from "../state/diagram.ts";
import { placeOfPart, placeWith } from "../state/links.ts";
import { place } from "../state/place.ts";
import { counted } from "../wording.ts";
import { Link } from "./link.tsx";

const MOST_PARTS = 24;

/** Stands in the place of a diagram that could not be drawn. `parts` are the children of its part. */
export function Failure({ error, parts }: { error: Error; parts: readonly Part[] }) {
  const isTooLarge = error instanceof ApiError && error.code.endsWith("-too-large");
  return (
    <div class="failure" role="alert">
      <h3>{isTooLarge ? "This is too much for one diagram" : "The diagram could not be drawn"}</h3>
      {isTooLarge ? <WayIn parts={parts} /> : <p>{error.message}</p>}
    </div>
  );
}

function WayIn({ parts }: { parts: readonly Part[] }) {
  if (parts.length === 0)
    return (
      <p>
        <Link to={placeWith({ view: "tables" })}>Read it as a table</Link>, or download it as Mermaid or DOT.
      </p>
    );
  if (view.value !== "system" || place.value.depth)
    return (
      <p>
        <Link to={placeWith({ view: "system", depth: undefined })}>
          {view.value === "system" ? "Show one level" : "Open the system view"}
        </Link>
        , and go into one of its parts.
      </p>
    );
  return (
    <>
      <p>Go into one of its {counted(parts.length, "part")}. The list of parts has them all.</p>
      <ul>
        {parts.slice(0, MOST_PARTS).map(({ id, name }) => (
          <li key={id}>
            <Link class="entry" to={placeOfPart(id)}>
              {name}
            </Link>
          </li>
        ))}
      </ul>
    </>
  );
}

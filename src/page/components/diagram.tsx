import { ApiError } from "../api/client.ts";
import { picture, view } from "../state/diagram.ts";
import { placeOfPart, placeWith } from "../state/links.ts";
import { go, replace } from "../state/place.ts";
import { project } from "../state/project.ts";
import { simulation } from "../state/run.ts";
import { selection } from "../state/selection.ts";
import type { Shown } from "../state/shown.ts";
import { Canvas } from "./canvas.tsx";
import { Link } from "./link.tsx";

/** The part's picture, with the selection and the run marked in it. */
export function Diagram({ shown: { part, tree } }: { shown: Shown }) {
  const { value, error, isLoading } = picture.value;
  const outlook = simulation.value.value?.outlook;
  const marks = {
    focused: selection.value?.ids ?? [],
    active: outlook?.state_ids ?? [],
    fired: (view.value === "system" ? outlook?.part_ids : outlook?.transition_ids) ?? [],
  };
  function select(id?: string): void {
    replace(placeWith({ focus: id }));
  }
  function open(id?: string): void {
    const isOtherPart = id !== undefined && id !== part.id && tree.get(id);
    if (isOtherPart) go(placeOfPart(id));
    else select(id);
  }
  return (
    <Canvas
      picture={value}
      subject={`${project.value} ${part.id} ${view.value}`}
      marks={marks}
      onSelect={select}
      onOpen={open}
    >
      {isLoading && !value && <p class="loading">Drawing…</p>}
      {error && <Failure error={error} hasParts={tree.childrenOf(part).length > 0} />}
    </Canvas>
  );
}

function Failure({ error, hasParts }: { error: Error; hasParts: boolean }) {
  const isTooLarge = error instanceof ApiError && error.code.endsWith("-too-large");
  const hasWayIn = isTooLarge && hasParts && view.value !== "system";
  return (
    <div class="failure" role="alert">
      <h3>{isTooLarge ? "This is too much for one diagram" : "The diagram could not be drawn"}</h3>
      {hasWayIn ? (
        <p>
          <Link to={placeWith({ view: "system" })}>Open the system view</Link>, and go into one of its parts.
        </p>
      ) : (
        <p>{error.message}</p>
      )}
    </div>
  );
}

import { view } from "../state/diagram.ts";
import { diff } from "../state/diff.ts";
import { placeKeepingFocus, placeOfPart, placeWith, UNFRAMED } from "../state/links.ts";
import { picture, setFolded, toggleNear } from "../state/picture.ts";
import { go, place, replace } from "../state/place.ts";
import { project } from "../state/project.ts";
import { simulation } from "../state/run.ts";
import { selection } from "../state/selection.ts";
import type { Shown } from "../state/shown.ts";
import { Canvas } from "./canvas.tsx";
import { Failure } from "./failure.tsx";
import { Link } from "./link.tsx";

/** The part's picture, with the selection and the run marked in it. */
export function Diagram({ shown: { part, tree } }: { shown: Shown }) {
  const { value, error, isLoading } = picture.value;
  const outlook = simulation.value.value?.outlook;
  /** The part's own box, or the one that hides it. */
  function boxOf(id: string): string | [] {
    const moved = tree.get(id);
    return (moved && tree.upFrom(moved).find((each) => value?.drawn.has(each.id))?.id) ?? [];
  }
  const { fold, unfold, near } = place.value;
  const marks = {
    focused: selection.value?.ids ?? [],
    active: outlook?.state_ids ?? [],
    fired: (view.value === "system" ? outlook?.part_ids.flatMap(boxOf) : outlook?.transition_ids) ?? [],
    // The system view knows only of parts and flows, so it does not mark a part whose behavior has changed.
    "holds-change":
      view.value === "system"
        ? [...new Set(diff.value.value?.changes.map(({ part_id }) => part_id))].flatMap(boxOf)
        : [],
    // A shared link opens where its sender was looking.
    unfolded: unfold?.split(",").slice(-1) ?? [],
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
      subject={`${project.value} ${part.id} ${view.value} ${near}`}
      onFold={setFolded}
      onNear={toggleNear}
      marks={marks}
      onSelect={select}
      onOpen={open}
    >
      {isLoading && !value && <p class="loading">Drawing…</p>}
      {(fold || unfold || near) && (
        <Link class="unframe" to={placeKeepingFocus(near ? { near: undefined } : UNFRAMED)}>
          {near ? "Show all" : "Reset the folds"}
        </Link>
      )}
      {error && <Failure error={error} parts={tree.childrenOf(part)} />}
    </Canvas>
  );
}

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Camera } from "../picture/camera.ts";
import { type Picture, shapesOf } from "../picture/read-picture.ts";
import { Icon } from "./icon.tsx";

const KEY_STEP = 60;
const ZOOM_STEP = 1.25;
const HELP =
  "Diagram. Arrow keys move it, plus and minus zoom, 0 fits. N and P select the next and previous element, and Enter opens a part. F folds or unfolds it, and O shows only what is near it.";

interface CanvasProps {
  picture: Picture | undefined;
  /** A picture of the same subject as the last keeps its place and zoom. */
  subject: string;
  /** By class, the ids of the shapes that get it. */
  marks: Record<"focused" | "active" | "fired" | "unfolded" | "holds-change", readonly string[]>;
  /** Neither has an id where the user chose nothing. */
  onSelect(id?: string): void;
  onOpen(id?: string): void;
  onFold(id: string, isFolded: boolean): void;
  onNear(id?: string): void;
  /** Shown over the picture. */
  children: ComponentChildren;
}

/** A picture that can be moved, zoomed and picked from, by mouse, touch or keyboard. */
export function Canvas({ picture, subject, marks, onSelect, onOpen, onFold, onNear, children }: CanvasProps) {
  const frame = useRef<HTMLDivElement>(null);
  const camera = useRef<Camera>(null);
  /** What the user has just clicked is in sight, and must not move from under the pointer. */
  const clicked = useRef<Element>(null);
  /** The picture that comes of folding or unfolding opens at that shape. */
  const toggled = useRef<string>(undefined);
  const [focused] = picture ? shapesOf(picture, marks.focused) : [];
  const fired = picture ? shapesOf(picture, marks.fired) : [];

  useLayoutEffect(() => {
    camera.current = frame.current && new Camera(frame.current);
    return () => camera.current?.close();
  }, []);
  useLayoutEffect(() => picture && mark(picture, marks), [picture, marks]);
  useLayoutEffect(() => {
    camera.current?.show(picture?.svg, subject, toggled.current);
    toggled.current = undefined;
  }, [picture, subject]);
  useLayoutEffect(() => camera.current?.bringIntoSight(fired), [fired[0], marks.fired.join()]);
  useLayoutEffect(() => {
    if (focused && focused !== clicked.current) {
      camera.current?.closeIn(picture ? shapesOf(picture, marks.focused) : []);
      frame.current?.scrollIntoView({ block: "nearest" });
    }
    clicked.current = null;
  }, [focused]);

  function selectNeighbour(offset: 1 | -1): void {
    const shapes = [...(picture?.svg.querySelectorAll<SVGGElement>("[data-id]") ?? [])];
    const next = focused ? (shapes.indexOf(focused) + offset) % shapes.length : Math.min(0, offset);
    onSelect(shapes.at(next)?.dataset.id);
  }

  /** Unfolds a fold. Folds a frame, or else the frame around the shape. */
  function toggle(shape?: SVGGElement | null): void {
    toggled.current = shape?.matches(".frame, [data-hides]") ? shape.dataset.id : shape?.dataset.parent;
    if (toggled.current) onFold(toggled.current, !shape?.matches("[data-hides]"));
  }

  const zoomIn = (): void => camera.current?.zoomBy(ZOOM_STEP);
  const zoomOut = (): void => camera.current?.zoomBy(1 / ZOOM_STEP);
  const fit = (): void => camera.current?.fit();
  const keys: Record<string, () => void> = {
    arrowleft: () => camera.current?.moveBy(KEY_STEP, 0),
    arrowright: () => camera.current?.moveBy(-KEY_STEP, 0),
    arrowup: () => camera.current?.moveBy(0, KEY_STEP),
    arrowdown: () => camera.current?.moveBy(0, -KEY_STEP),
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    "0": fit,
    n: () => selectNeighbour(1),
    p: () => selectNeighbour(-1),
    enter: () => (focused?.matches("[data-hides]") ? toggle(focused) : onOpen(focused?.dataset.id)),
    f: () => toggle(focused),
    o: () => onNear(focused?.matches(".node") ? focused.dataset.id : undefined),
    escape: () => onSelect(),
  };

  function onKeyDown(event: KeyboardEvent): void {
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : keys[event.key.toLowerCase()];
    if (action) event.preventDefault();
    action?.();
  }

  function onClick({ target }: MouseEvent): void {
    const shape = (target as Element).closest<SVGGElement>("[data-id]");
    clicked.current = shape;
    if ((target as Element).closest(".fold-handle, [data-hides]")) toggle(shape);
    else onOpen(shape?.dataset.id);
  }

  return (
    <div class="canvas">
      <div
        ref={frame}
        id="canvas"
        class="sheet"
        role="application"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: It is moved and zoomed by keys.
        tabIndex={0}
        aria-label={HELP}
        onKeyDown={onKeyDown}
        onClick={onClick}
      />
      <div class="over">{children}</div>
      {picture && (
        <div class="zoom joined">
          <button type="button" aria-label="Zoom out" title="Zoom out (−)" onClick={zoomOut}>
            <Icon name="minus" />
          </button>
          <button type="button" aria-label="Zoom in" title="Zoom in (+)" onClick={zoomIn}>
            <Icon name="plus" />
          </button>
          <button type="button" aria-label="Fit" title="Fit (0)" onClick={fit}>
            <Icon name="fit" />
          </button>
        </div>
      )}
    </div>
  );
}

/** Returns a function that takes the marks off again. */
function mark(picture: Picture, marks: CanvasProps["marks"]): () => void {
  function toggle(isOn: boolean): void {
    for (const [name, ids] of Object.entries(marks))
      for (const shape of shapesOf(picture, ids)) shape.classList.toggle(name, isOn);
  }
  toggle(true);
  return () => toggle(false);
}

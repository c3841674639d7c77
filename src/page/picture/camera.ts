import { select } from "d3-selection";
import { type D3ZoomEvent, type ZoomTransform, zoom, zoomIdentity, zoomTransform } from "d3-zoom";

const LARGEST_FIT = 1.25;
const SCALES: [number, number] = [0.01, 8];
/** At this scale the smallest text has 9 px. */
export const READABLE = 0.7;
const MARGIN = 24;
/** Where a picture that does not fit opens: at the first of these that it has. */
const PLACES = [
  ".focused",
  ".fired",
  ".active:not(.frame)",
  ":is(.created, .updated, .deleted, .holds-change):not(.frame)",
  ".unfolded",
  ".dot:not([data-parent])",
  ".dot",
  ".node",
];
/** A pointer that moves no further than this has clicked, and not dragged. */
const CLICK_PIXELS = 4;

/** Moves and zooms a picture inside a frame, by mouse, by touch and on request. */
export class Camera {
  readonly #frame: HTMLElement;
  readonly #zoom = zoom<HTMLElement, unknown>().scaleExtent(SCALES).clickDistance(CLICK_PIXELS);
  readonly #resizes = new ResizeObserver(() => this.#settle());
  #svg: SVGSVGElement | undefined;
  #subject = "";
  #anchor: string | undefined;
  /** Until the picture is moved, it is opened or fitted afresh when it or its frame changes. */
  #rest: "opened" | "fitted" | undefined = "opened";

  constructor(frame: HTMLElement) {
    this.#frame = frame;
    this.#zoom.on("zoom", ({ transform }: D3ZoomEvent<HTMLElement, unknown>) => {
      this.#rest = undefined;
      this.#svg?.style.setProperty("transform", `translate(${transform.x}px, ${transform.y}px) scale(${transform.k})`);
    });
    select(frame).call(this.#zoom).on("dblclick.zoom", null);
    this.#resizes.observe(frame);
  }

  close(): void {
    this.#resizes.disconnect();
  }

  /** A picture of the same `subject` as the last keeps its place and zoom. With an `anchor`, it opens at the shape of that id. */
  show(svg: SVGSVGElement | undefined, subject: string, anchor?: string): void {
    this.#svg = svg;
    this.#frame.replaceChildren(...(svg ? [svg] : []));
    if (subject !== this.#subject || anchor !== undefined) this.#rest = "opened";
    this.#subject = subject;
    this.#anchor = anchor;
    if (this.#rest) this.#settle();
    else this.#set(zoomTransform(this.#frame));
  }

  #settle(): void {
    if (this.#rest === "opened") this.#open();
    else if (this.#rest === "fitted") this.fit();
  }

  fit(): void {
    if (!this.#svg) return;
    const { clientWidth, clientHeight } = this.#frame;
    const width = this.#svg.width.baseVal.value;
    const height = this.#svg.height.baseVal.value;
    const fitting = Math.min(LARGEST_FIT, (clientWidth - MARGIN) / width, (clientHeight - MARGIN) / height);
    const scale = Math.max(SCALES[0], fitting);
    this.#set(
      zoomIdentity.translate((clientWidth - width * scale) / 2, (clientHeight - height * scale) / 2).scale(scale),
    );
    this.#rest = "fitted";
  }

  zoomBy(factor: number): void {
    this.#zoom.scaleBy(select(this.#frame), factor);
  }

  /** In pixels of the screen. */
  moveBy(x: number, y: number): void {
    const { k } = zoomTransform(this.#frame);
    this.#zoom.translateBy(select(this.#frame), x / k, y / k);
  }

  /** Brings shapes to the middle, unless they are in sight already. If they cannot all be seen, it is the first. */
  bringIntoSight(shapes: readonly Element[]): void {
    const frame = this.#frame.getBoundingClientRect();
    const box = this.#boxToShow(shapes);
    if (box && (box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom))
      this.#centre(box);
  }

  /** The same, and near enough to read. */
  closeIn(shapes: readonly Element[]): void {
    const { k } = zoomTransform(this.#frame);
    if (k < READABLE) this.zoomBy(READABLE / k);
    this.bringIntoSight(shapes);
  }

  /** Fits the picture if it can then be read, and else shows the place that matters most. */
  #open(): void {
    this.fit();
    const svg = this.#svg;
    const { k } = zoomTransform(this.#frame);
    if (svg && k < READABLE) {
      this.zoomBy(READABLE / k);
      const anchored = this.#anchor === undefined ? [] : [`[data-id="${CSS.escape(this.#anchor)}"]`];
      const shape = [...anchored, ...PLACES].map((selector) => svg.querySelector(selector)).find(Boolean);
      const box = this.#boxToShow([shape ?? svg]);
      if (box) this.#centre(box);
    }
    this.#rest = "opened";
  }

  /** Leaves no empty room on one side while the picture goes on beyond the other. */
  #closeGaps(svg: SVGSVGElement): void {
    const { x, y, k } = zoomTransform(this.#frame);
    const within = (at: number, room: number): number => (room > 0 ? room / 2 : Math.max(room, Math.min(0, at)));
    const left = within(x, this.#frame.clientWidth - svg.width.baseVal.value * k);
    const top = within(y, this.#frame.clientHeight - svg.height.baseVal.value * k);
    this.#set(zoomIdentity.translate(left, top).scale(k));
  }

  /** Around all the shapes if that fits, or else around the first. Of one that is too large, its top left corner. */
  #boxToShow(shapes: readonly Element[]): DOMRect | undefined {
    const boxes = shapes.map((shape) => shape.getBoundingClientRect());
    const [first] = boxes;
    if (!first) return undefined;
    const mostWidth = this.#frame.clientWidth - MARGIN;
    const mostHeight = this.#frame.clientHeight - MARGIN;
    const left = Math.min(...boxes.map((box) => box.left));
    const top = Math.min(...boxes.map((box) => box.top));
    const width = Math.max(...boxes.map((box) => box.right)) - left;
    const height = Math.max(...boxes.map((box) => box.bottom)) - top;
    if (width <= mostWidth && height <= mostHeight) return new DOMRect(left, top, width, height);
    return new DOMRect(first.x, first.y, Math.min(first.width, mostWidth), Math.min(first.height, mostHeight));
  }

  #centre(box: DOMRect): void {
    const frame = this.#frame.getBoundingClientRect();
    this.moveBy(
      (frame.left + frame.right - box.left - box.right) / 2,
      (frame.top + frame.bottom - box.top - box.bottom) / 2,
    );
    if (this.#svg) this.#closeGaps(this.#svg);
  }

  #set(transform: ZoomTransform): void {
    this.#zoom.transform(select(this.#frame), transform);
  }
}

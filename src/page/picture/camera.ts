import { select } from "d3-selection";
import { type D3ZoomEvent, type ZoomTransform, zoom, zoomIdentity, zoomTransform } from "d3-zoom";

const LARGEST_FIT = 1.25;
const SCALES: [number, number] = [0.01, 8];
/** At this scale the smallest text has 9 px. */
export const READABLE = 0.7;
const MARGIN = 24;
/** A pointer that moves no further than this has clicked, and not dragged. */
const CLICK_PIXELS = 4;

/** Moves and zooms a picture inside a frame, by mouse, by touch and on request. */
export class Camera {
  readonly #frame: HTMLElement;
  readonly #zoom = zoom<HTMLElement, unknown>().scaleExtent(SCALES).clickDistance(CLICK_PIXELS);
  readonly #resizes = new ResizeObserver(() => this.#isFitted && this.fit());
  #svg: SVGSVGElement | undefined;
  #subject = "";
  /** The picture has not been moved since it was fitted, so it is fitted afresh when it or its frame changes. */
  #isFitted = true;

  constructor(frame: HTMLElement) {
    this.#frame = frame;
    this.#zoom.on("zoom", ({ transform }: D3ZoomEvent<HTMLElement, unknown>) => {
      this.#isFitted = false;
      this.#svg?.style.setProperty("transform", `translate(${transform.x}px, ${transform.y}px) scale(${transform.k})`);
    });
    select(frame).call(this.#zoom).on("dblclick.zoom", null);
    this.#resizes.observe(frame);
  }

  close(): void {
    this.#resizes.disconnect();
  }

  /** A picture of the same `subject` as the last keeps its place and zoom. */
  show(svg: SVGSVGElement | undefined, subject: string): void {
    this.#svg = svg;
    this.#frame.replaceChildren(...(svg ? [svg] : []));
    this.#isFitted ||= subject !== this.#subject;
    this.#subject = subject;
    if (this.#isFitted) this.fit();
    else this.#set(zoomTransform(this.#frame));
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
    this.#isFitted = true;
  }

  zoomBy(factor: number): void {
    this.#zoom.scaleBy(select(this.#frame), factor);
  }

  /** In pixels of the screen. */
  moveBy(x: number, y: number): void {
    const { k } = zoomTransform(this.#frame);
    this.#zoom.translateBy(select(this.#frame), x / k, y / k);
  }

  /** Brings a shape to the middle, unless it is in sight already. */
  bringIntoSight(shape: Element): void {
    const box = shape.getBoundingClientRect();
    const frame = this.#frame.getBoundingClientRect();
    if (box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom)
      return;
    this.#centre(shape);
  }

  /** The same, and near enough to read. */
  closeIn(shape: Element): void {
    const { k } = zoomTransform(this.#frame);
    if (k < READABLE) {
      this.zoomBy(READABLE / k);
      this.#centre(shape);
    } else this.bringIntoSight(shape);
  }

  #centre(shape: Element): void {
    const box = shape.getBoundingClientRect();
    const frame = this.#frame.getBoundingClientRect();
    this.moveBy(
      (frame.left + frame.right - box.left - box.right) / 2,
      (frame.top + frame.bottom - box.top - box.bottom) / 2,
    );
  }

  #set(transform: ZoomTransform): void {
    this.#zoom.transform(select(this.#frame), transform);
  }
}

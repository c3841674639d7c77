import { Piscina } from "piscina";
import { RequestError } from "../model/request-error.ts";
import type { View } from "../views/compare-views.ts";
import { actionDot } from "./action-dot.ts";
import { actionMermaid } from "./action-mermaid.ts";
import type { PictureFormat, PictureLimits } from "./picture-formats.ts";
import { stateDot } from "./state-dot.ts";
import { stateMermaid } from "./state-mermaid.ts";

const MOST_WAITING = 32;
const NARROW_IT = "Choose a part further down or a smaller `depth`, or ask for `format=dot` and lay it out yourself.";

export function toDot(view: View): string {
  return "states" in view ? stateDot(view) : actionDot(view);
}

export function toMermaid(view: View): string {
  return "states" in view ? stateMermaid(view) : actionMermaid(view);
}

/** Draws views. An SVG is laid out in a thread, which starts when needed and is ended if it takes too long. */
export class Painter {
  readonly #limits: PictureLimits;
  #pool?: Piscina;
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  constructor(limits: PictureLimits) {
    this.#limits = limits;
  }

  async draw(view: View, format: PictureFormat): Promise<string> {
    if (format !== "svg") return format === "dot" ? toDot(view) : toMermaid(view);
    const size = Object.values(view).reduce<number>((sum, value) => sum + (Array.isArray(value) ? value.length : 0), 0);
    if (size > this.#limits.elements) {
      const message = `The view has ${size} nodes and edges, and a picture may have ${this.#limits.elements} (MAX_PICTURE_ELEMENTS).`;
      throw new RequestError("picture-too-large", `${message} ${NARROW_IT}`);
    }
    if (this.#waiting >= MOST_WAITING)
      throw new RequestError("unavailable", "Many pictures are waiting to be drawn. Try again shortly.");
    // One at a time, so that a picture's time is not spent waiting for others.
    this.#waiting++;
    const svg = this.#queue.then(() => this.#layOut(toDot(view))).finally(() => this.#waiting--);
    this.#queue = svg.catch(() => {});
    return svg;
  }

  async close(): Promise<void> {
    await this.#pool?.destroy();
    this.#pool = undefined;
  }

  async #layOut(dot: string): Promise<string> {
    const filename = new URL("./layout-thread.js", import.meta.url).href;
    this.#pool ??= new Piscina({ filename, minThreads: 0, maxThreads: 1, idleTimeout: 60_000 }).on("error", () => {});
    const signal = AbortSignal.timeout(this.#limits.seconds * 1000);
    try {
      return await this.#pool.run(dot, { signal });
    } catch (thrown) {
      // After a crash, Graphviz's memory cannot be trusted with another picture.
      await this.close();
      const cause = signal.aborted
        ? `took more than ${this.#limits.seconds} s (PICTURE_SECONDS)`
        : `failed (${(thrown as Error).message.trim().slice(0, 200)})`;
      throw new RequestError("picture-too-large", `Laying out the picture ${cause}. ${NARROW_IT}`);
    }
  }
}

import { RequestError } from "../../model/request-error.ts";
import type { Layout } from "../../records/layout.ts";
import type { RunView, SequenceViewData, View } from "../../records/views.ts";
import { diagramSheets } from "../../render/diagram-sheets.ts";
import { DEFAULT_PICTURE_LIMITS } from "../../render/picture-formats.ts";
import { sequenceSheets } from "../../render/sequence-sheets.ts";
import { drawSequence } from "../../render/sequence-svg.ts";
import { layoutSvg } from "../../render/svg/layout-svg.ts";
import { writeRunView } from "../../render/write-run-view.ts";
import { writeView } from "../../render/write-view.ts";
import { aside, type Content, markup, tagWith } from "./html.ts";

/** Lays out a view, which is given as JSON, and answers with that JSON and its `layout`. */
export type LayOut = (json: string) => Promise<string>;

/** Two pictures can show one element. Nothing in a report refers to their ids, so those are dropped. */
function figure(svg: string, description: string, look?: string): Content {
  const inline = markup(svg.replace(/ (id|data-ids|data-parent)="[^"]*"/g, ""));
  return tagWith("figure", { class: look, "aria-label": description, style: `--width: ${widthOf(svg)}` }, inline);
}

function widthOf(svg: string): number {
  return Number(/ width="([\d.]+)"/.exec(svg)?.[1]);
}

/** One picture that is too large does not cost the reader the report. */
function inPlaceOfPicture(thrown: unknown, description: string, format = "Mermaid"): Content {
  if (!(thrown instanceof RequestError) || thrown.code !== "picture-too-large") throw thrown;
  return aside(`${description} is too large to be drawn here. The draw command can write it as ${format}.`);
}

/** What fits within the margins of both A4 and Letter, in a picture's pixels, while its smallest text has 7 pt. */
const UPRIGHT = { width: 950, height: 1180 };
const SIDEWAYS = { width: 1320, height: 880 };
/** One page shrinks a larger picture's text to less than 5 pt. */
const MOST_ON_ONE_PAGE = { width: 1340, height: 1650 };

/** A sequence diagram that one page would shrink too far goes on over several. Nothing for one that fits. */
function printedSheets(view: SequenceViewData, description: string): Content {
  const drawing = drawSequence(view);
  const isWide = drawing.width > UPRIGHT.width;
  if (!isWide && drawing.height <= UPRIGHT.height) return undefined;
  const sheets = sequenceSheets(drawing, isWide ? SIDEWAYS : UPRIGHT);
  const figures = sheets.map((svg, index) => figure(svg, `${description}, sheet ${index + 1} of ${sheets.length}`));
  return tagWith("div", { class: isWide ? "sheets sideways" : "sheets" }, figures);
}

export function runFigure(view: RunView): Content {
  const description = `The ${"lanes" in view ? "timeline" : "sequence diagram"} of ${view.name}`;
  try {
    const whole = writeRunView(view, "svg", DEFAULT_PICTURE_LIMITS);
    const sheets = "lanes" in view ? undefined : printedSheets(view, description);
    // The sequence diagram that follows a long timeline tells the same run.
    const isPrinted = !sheets && widthOf(whole) <= MOST_ON_ONE_PAGE.width;
    return [figure(whole, description, isPrinted ? undefined : "on-screen"), sheets];
  } catch (thrown) {
    return inPlaceOfPicture(thrown, description, "lanes" in view ? "JSON" : "Mermaid");
  }
}

/** In print, a diagram that one page shrinks too far is followed by its pieces. */
function diagramFigure(layout: Layout, description: string): Content {
  const whole = figure(layoutSvg(layout), description);
  if (layout.width <= MOST_ON_ONE_PAGE.width && layout.height <= MOST_ON_ONE_PAGE.height) return whole;
  const sheets = diagramSheets(layout, UPRIGHT).map(({ row, column, svg }) => {
    const caption = `${description}: row ${row}, column ${column}`;
    return tagWith("div", { class: "sheet" }, aside(caption), figure(svg, caption));
  });
  return [whole, tagWith("div", { class: "sheets" }, sheets)];
}

/** Draws views up to a count, in the order in which it is asked. */
export class Pictures {
  /** How many were asked for beyond that count. */
  leftOut = 0;
  readonly #layOut: LayOut;
  #left: number;

  constructor(layOut: LayOut, most: number) {
    this.#layOut = layOut;
    this.#left = most;
  }

  async draw(view: View, description: string): Promise<Content> {
    if (this.#left-- <= 0) {
      this.leftOut++;
      return aside(`${description} is left out. --max-pictures allows more.`);
    }
    try {
      const { layout } = JSON.parse(await this.#layOut(writeView(view, "layout", DEFAULT_PICTURE_LIMITS)));
      return diagramFigure(layout, description);
    } catch (thrown) {
      return inPlaceOfPicture(thrown, description);
    }
  }
}

import { RequestError } from "../model/request-error.ts";

export const PICTURE_TYPES = {
  svg: "image/svg+xml",
  mermaid: "text/plain",
  dot: "text/vnd.graphviz",
  layout: "application/json",
} as const;

export type PictureFormat = keyof typeof PICTURE_TYPES;
export const PICTURE_FORMATS = Object.keys(PICTURE_TYPES) as PictureFormat[];

export type LaidOutFormat = "svg" | "layout";

export function isLaidOut(format: string): format is LaidOutFormat {
  return format === "svg" || format === "layout";
}

export const VIEW_KINDS = ["state", "action", "system", "sequence", "timeline"] as const;
export type ViewKind = (typeof VIEW_KINDS)[number];

export const RUN_VIEW_FORMATS = { sequence: ["svg", "mermaid", "json"], timeline: ["svg", "json"] } as const;
export type RunViewFormat = (typeof RUN_VIEW_FORMATS.sequence)[number];

/** What laying out one picture may cost. */
export interface PictureLimits {
  /** Nodes and edges together. */
  elements: number;
  seconds: number;
}

export const DEFAULT_PICTURE_LIMITS: PictureLimits = { elements: 3000, seconds: 60 };

export function pictureTooLarge(cause: string): RequestError {
  const advice =
    "Choose a part further down or a smaller `depth`, give `fold=auto`, or ask for `format=dot` and lay it out yourself.";
  return new RequestError("picture-too-large", `${cause} ${advice}`);
}

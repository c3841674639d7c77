import * as z from "zod";
import { changeTypeSchema } from "./change.ts";

// All places are in pixels from the picture's top left corner, nested nodes' too.

const point = { x: z.number(), y: z.number() };
const box = { ...point, width: z.number(), height: z.number() };

const lineSchema = z.object({
  text: z.string(),
  /** The font's size. A line is a quarter higher. */
  size: z.number(),
  /** `old` is a value that a change has replaced. */
  tone: z.enum(["faint", "old"]).optional(),
});

const labelSchema = z.object({ ...box, align: z.enum(["left", "center", "right"]), lines: z.array(lineSchema) });

const element = {
  id: z.string(),
  ids: z.array(z.string()).optional().describe("The view's elements that it stands for, if there are several."),
  change: changeTypeSchema.optional(),
  label: labelSchema.optional(),
};

export const SHAPES = [
  "rounded",
  "dashed",
  "region",
  "part",
  "outside-part",
  "port",
  "final",
  "dot",
  "target",
  "circle",
  "diamond",
  "bar",
  "note",
] as const;

const nodeSchema = z.object({
  ...element,
  ...box,
  shape: z.enum(SHAPES),
  parent: z.string().optional().describe("The node that it is drawn in, which comes earlier in the list."),
  details: labelSchema.optional(),
  hides: z.array(z.string()).optional().describe("It is folded, and these elements lie inside it."),
});

const edgeSchema = z.object({
  ...element,
  kind: z.enum(["step", "item"]),
  source: z.string(),
  target: z.string(),
  points: z.array(z.object(point)).describe("Its route, from the source's outline to the tip of the arrow."),
});

export const layoutSchema = z.object({
  width: z.number(),
  height: z.number(),
  title: labelSchema,
  nodes: z.array(nodeSchema),
  edges: z.array(edgeSchema),
});

export type Shape = (typeof SHAPES)[number];
export type Line = z.infer<typeof lineSchema>;
export type Label = z.infer<typeof labelSchema>;
export type PlacedNode = z.infer<typeof nodeSchema>;
export type PlacedEdge = z.infer<typeof edgeSchema>;
export type Layout = z.infer<typeof layoutSchema>;

import type { Line } from "../../records/layout.ts";
import type { DiagramEdge, DiagramNode } from "../diagram/diagram.ts";
import { DETAIL_SIZE, NAME_SIZE } from "../look.ts";
import { signed } from "../notation.ts";
import { block, linesOf, type Text } from "../text/measure.ts";

/** A note lists one thing a line, which a break would blur. */
const NOTE_CHARACTERS = 60;

function oldLines(old: readonly string[] = [], characters?: number): Line[] {
  return old.flatMap((text) => linesOf(`was: ${text || "nothing"}`, DETAIL_SIZE, "old", characters));
}

export function nameText({ name, change, shape }: DiagramNode, align?: Text["align"]): Text {
  const isMinor = shape === "diamond" || shape === "bar" || shape === "port" || shape === "circle";
  return block(linesOf(signed(name, change), isMinor ? DETAIL_SIZE : NAME_SIZE), align);
}

export function detailsText({ details = [], old, shape }: DiagramNode): Text {
  const tone = shape === "part" || shape === "outside-part" ? "faint" : undefined;
  const characters = shape === "note" ? NOTE_CHARACTERS : undefined;
  const lines = details.flatMap((text) => linesOf(text, DETAIL_SIZE, tone, characters));
  return block([...lines, ...oldLines(old, characters)], "left");
}

/** The name and the details as one text, for the top of a node that holds others. */
export function captionText(node: DiagramNode): Text {
  return block([...nameText(node).lines, ...detailsText(node).lines], "left");
}

export function edgeText({ texts, change, old }: DiagramEdge): Text {
  const or = linesOf("or", DETAIL_SIZE, "faint");
  const lines = texts.flatMap((text, index) => [
    ...(index > 0 ? or : []),
    ...linesOf(signed(text, change), DETAIL_SIZE),
  ]);
  return block([...lines, ...oldLines(old)], "left");
}

import { EVENT_ID, type Event, getScalarValue, SCALAR_STYLE, type ScalarEvent } from "js-yaml";
import type { ValueVisitor } from "./path-finder.ts";
import type { ScalarSource } from "./scalar-source.ts";

const QUOTES = new Map<ScalarEvent["style"], ScalarSource["quote"]>([
  [SCALAR_STYLE.DOUBLE_QUOTED, '"'],
  [SCALAR_STYLE.SINGLE_QUOTED, "'"],
]);

/** Tells the visitor of a document's values. How far its aliases expand must have been checked. */
export function visitYaml(text: string, events: readonly Event[], visitor: ValueVisitor): void {
  const anchors = new Map<string, number>();
  /** For each alias, the event that its name meant at that point. */
  const targets = new Map<number, number | undefined>();
  /** For each collection, the event after its end. */
  const ends = new Map<number, number>();
  const open: number[] = [];
  const roots: number[] = [];
  for (const [index, event] of events.entries()) {
    if (event.type === EVENT_ID.POP) ends.set(open.pop() ?? -1, index + 1);
    else if (event.type === EVENT_ID.DOCUMENT) roots.push(index + 1);
    else if (event.type === EVENT_ID.ALIAS)
      targets.set(index, anchors.get(text.slice(event.anchorStart, event.anchorEnd)));
    else if (event.anchorStart >= 0) anchors.set(text.slice(event.anchorStart, event.anchorEnd), index);
    if (event.type === EVENT_ID.MAPPING || event.type === EVENT_ID.SEQUENCE) open.push(index);
  }

  /** Negative for an empty scalar. */
  function offsetOf(index: number): number {
    const event = events[index];
    if (event?.type === EVENT_ID.SCALAR) return event.valueStart;
    if (event?.type === EVENT_ID.ALIAS) return event.anchorStart;
    return event && "start" in event ? event.start : -1;
  }

  function childrenOf(index: number): number[] {
    const children: number[] = [];
    const end = (ends.get(index) ?? 0) - 1;
    for (let child = index + 1; child < end; child = ends.get(child) ?? child + 1) children.push(child);
    return children;
  }

  function sourceOf(event: ScalarEvent): ScalarSource {
    const { valueStart: start, valueEnd: end, style } = event;
    return { value: getScalarValue(text, event), start, end, quote: QUOTES.get(style) };
  }

  function visit(written: number, step: string | number | undefined, offset: number | undefined): void {
    const index = targets.get(written) ?? written;
    const event = events[index];
    const isHere = offset !== undefined && index === written;
    visitor.enter(step, offset, event?.type === EVENT_ID.SCALAR ? () => sourceOf(event) : undefined);
    if (event?.type === EVENT_ID.MAPPING) visitEntries(index, isHere);
    else {
      for (const [place, child] of childrenOf(index).entries())
        visit(child, place, isHere ? Math.max(offsetOf(child), offsetOf(index)) : undefined);
    }
    visitor.leave();
  }

  function visitEntries(mapping: number, isHere: boolean): void {
    const children = childrenOf(mapping);
    for (let place = 0; place < children.length; place += 2) {
      const [key, value] = children.slice(place, place + 2) as [number, number];
      const event = events[targets.get(key) ?? key];
      const name = event?.type === EVENT_ID.SCALAR ? getScalarValue(text, event) : "";
      if (name === "<<") merge(value);
      else visit(value, name, isHere ? Math.max(offsetOf(key), offsetOf(mapping)) : undefined);
    }
  }

  function merge(written: number): void {
    const index = targets.get(written) ?? written;
    if (events[index]?.type === EVENT_ID.MAPPING) visitEntries(index, false);
    else for (const child of childrenOf(index)) merge(child);
  }

  for (const root of roots) if (offsetOf(root) >= 0) visit(root, undefined, offsetOf(root));
}

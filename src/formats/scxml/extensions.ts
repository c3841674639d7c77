import { parse } from "jsonc-parser";
import * as z from "zod";

// Attributes of our own, which keep a name that SCXML cannot spell. Other tools pass over them.

export const NAMESPACE = { "xmlns:bp": "urn:behavior-projector" };

/** On a state: its name. */
export const LABEL = "bp:label";
/** On a state: its documentation. */
export const DOC = "bp:doc";
/** On a transition: the name of a guard that is written as `In()`. */
export const GUARD = "bp:guard";
/** On a transition or a raise: the JSON list of its events' names. */
export const EVENTS = "bp:events";

const namesSchema = z.array(z.string());

/** The element's events, by their own names where it has them. */
export function eventsOf(attributes: Record<string, string | undefined>): string[] {
  const written = wordsOf(attributes.event);
  const own = namesSchema.safeParse(parse(attributes[EVENTS] ?? "")).data;
  return own?.length === written.length ? own : written;
}

export function wordsOf(text = ""): string[] {
  return text.split(/\s+/).filter(Boolean);
}

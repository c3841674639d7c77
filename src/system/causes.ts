import type { Path, SourcePlace } from "../model/diagnostic.ts";
import { quotePart, type SystemPart } from "./system-part.ts";

/** A piece of a part's code, as a message names it. */
export interface Origin {
  part: SystemPart;
  /** Such as `The guard "ready"`. */
  subject: string;
  /** In the part's type. */
  at: Path;
}

/** Something that a piece of code does, or that cannot be told of it. */
export interface Cause extends Origin {
  says: string;
}

/** Finds a declaration of a part's type in the source. */
export type PlaceOf = (partId: string, at: Path) => SourcePlace | undefined;

/** The value of something that we cannot tell. Each branch on it is an opaque choice. */
export class Unknown {
  readonly cause: Cause;

  constructor(cause: Cause) {
    this.cause = cause;
  }
}

export function notKnown(origin: Origin, why: string): Cause {
  return { ...origin, says: `is not known: ${why}` };
}

/** To find a place reads the source again, and a longer list helps nobody. */
const MOST_TOLD = 4;

/** A sentence for each of the first causes, with its file and line where those are known. */
export function describeCauses(causes: Iterable<Cause>, placeOf?: PlaceOf): string[] {
  const distinct = new Map(
    Array.from(causes, (cause) => [JSON.stringify([cause.part.order, cause.subject, cause.says]), cause]),
  );
  const told = [...distinct.values()].slice(0, MOST_TOLD).map(({ part, subject, at, says }) => {
    const { file, line } = placeOf?.(part.id, at) ?? {};
    const place = file === undefined ? line && `Line ${line}` : [file, line].filter(Boolean).join(":");
    return `${place ? `${place}: ` : ""}${subject} of ${quotePart(part)} ${says.replace(/\.?$/, ".")}`;
  });
  return distinct.size > MOST_TOLD ? [...told, `There are ${distinct.size - MOST_TOLD} more such causes.`] : told;
}

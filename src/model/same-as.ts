import type { Variable } from "./bundle.ts";

/** In a variable's `same_as`, it stands for the part above. */
export const UP = "..";

/** Where a `same_as` leads: so many parts up, then down along `down`, to the variable `name`. */
export interface Way {
  ups: number;
  down: string[];
  name: string;
}

export function wayOf(sameAs: NonNullable<Variable["same_as"]>): Way {
  const parts = sameAs.slice(0, -1);
  const ups = [...parts, ""].findIndex((step) => step !== UP);
  return { ups, down: parts.slice(ups), name: sameAs.at(-1) ?? "" };
}

interface Placed<Part> {
  parent?: Part;
  children?: ReadonlyMap<string, Part>;
}

/** The part at which the way turns down, and the one at which it ends. Each is absent if there is none. */
export function follow<Part extends Placed<Part>>(from: Part, { ups, down }: Way): { around?: Part; owner?: Part } {
  let around: Part | undefined = from;
  for (let count = 0; around && count < ups; count++) around = around.parent;
  return { around, owner: down.reduce((above, name) => above?.children?.get(name), around) };
}

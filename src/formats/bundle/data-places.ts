import type { Path } from "../../model/diagnostic.ts";
import { foldKey } from "../../model/fields.ts";

const IN_TYPE = /^(variables\.#\.initial|(variables|events|events\.#\.fields)\.#\.(range|values)\.#)$/;
const IN_ROOT = /^root\.(parts\.#\.)*values$/;

function shapeOf(path: Path): string {
  return path.map((step) => (typeof step === "number" ? "#" : foldKey(step))).join(".");
}

/** Whether a path that starts at a type leads to a value of a variable or of an event's data. */
export function isTypeData(path: Path): boolean {
  return IN_TYPE.test(shapeOf(path));
}

export function isBundleData(path: Path): boolean {
  return shapeOf(path.slice(0, 1)) === "types" ? isTypeData(path.slice(2)) : IN_ROOT.test(shapeOf(path.slice(0, -1)));
}

import type { StateViewData } from "../records/views.ts";
import { DEFAULT_PICTURE_LIMITS } from "../render/picture-formats.ts";
import { createLayoutPool, type LayoutPool } from "../service/threads/layout-pool.ts";
import { tell } from "./terminal.ts";

const NO_STATES: StateViewData = {
  part: { id: "", name: "" },
  model: null,
  revision: null,
  states: [],
  transitions: [],
};

/** The layout engine takes as long to load as all else together, so its thread starts before the command's code loads. */
export function startLayout(): LayoutPool {
  const pool = createLayoutPool(DEFAULT_PICTURE_LIMITS, (thrown) => tell(`warning: ${thrown.message}`));
  // A failure shows at the first real picture.
  pool.layOut(JSON.stringify(NO_STATES), "svg").catch(() => {});
  return pool;
}

// The colours and font sizes of every picture.

export const INK = "#24292f";
export const FAINT = "#636c76";
export const ITEM_COLOUR = "#0550ae";
export const NODE_FILL = "#f0f5fc";
export const PART_FILL = "#f6f8fa";

export const TITLE_SIZE = 17;
export const NAME_SIZE = 14;
export const DETAIL_SIZE = 13;

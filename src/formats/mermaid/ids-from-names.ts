import { sha256 } from "../../model/platform.ts";

const LONGEST_ID = 48;

/** The words of either kind of diagram. Mermaid also takes a line that ends in `direction` for a statement. */
const KEYWORDS =
  /^(state|note|class|classDef|style|linkStyle|interpolate|click|call|href|as|end|hide|scale|default|title|accTitle|accDescr|stateDiagram|flowchart|graph|subgraph|mermaid|root|root_start|_self|_blank|_parent|_top|constructor|__proto__|\w*direction)$/i;

function digest(text: string): string {
  return sha256(text).slice(0, 6);
}

/** The name in ASCII letters, digits and underscores, which is all that Mermaid's `class` statement takes. */
export function slugOf(name: string): string {
  const letters = name.normalize("NFD").replace(/\p{M}/gu, "");
  const words = letters.match(/\w+/g)?.join("_") ?? "";
  const isWhole = words !== "" && words.length <= LONGEST_ID && !/(?![ -~])[\p{L}\p{N}]/u.test(letters);
  const slug = isWhole ? words : `${words.slice(0, LONGEST_ID)}_${digest(name)}`;
  return KEYWORDS.test(slug) ? `${slug}_` : slug.replace(/^\d/, "_$&");
}

/** In an exact diagram, a state's text is its name if its id was made from that. Else the id is the name. */
export function impliedName(id: string, text: string | undefined): string {
  return text && id.includes(slugOf(text)) ? text : id;
}

export interface IdRequest {
  name: string;
  /** Goes before the name if that is taken: the id of what is around the element. */
  within?: string;
  /** The name is so common that `within` always goes before it. */
  isCommon?: boolean;
  /** Tells the element from all others, and does not depend on its position. */
  key: string;
}

/** Returns a function that gives each element an id of its own. An edit elsewhere then leaves the element's lines alone. */
export function idsFromNames(reserved: readonly string[] = []): (request: IdRequest) => string {
  const taken = new Set(reserved);
  // Mermaid calls the `[*]` inside a state by that state's id and `_start`.
  const isFree = (id: string): boolean => !taken.has(id) && !taken.has(`${id}_start`);
  return ({ name, within, isCommon, key }) => {
    const slug = slugOf(name);
    const qualified = within === undefined ? slug : `${within.slice(-LONGEST_ID)}_${slug}`;
    let id = (isCommon ? [qualified] : [slug, qualified]).find(isFree) ?? `${qualified}_${digest(key)}`;
    while (!isFree(id)) id += "_";
    taken.add(id).add(`${id}_start`);
    return id;
  };
}

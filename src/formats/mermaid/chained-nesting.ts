/** What opens a composite state, what closes one, a text, or a name. */
const TOKENS = /\bstate\s+(?:"[^"]*"\s+as\s+)?([^\s{]+)\s*\{|\}|:.*|[^\s:{}>-]+/gi;

/**
 * Composite states that each name the next one nest without a brace inside another, so the parser's own limit misses
 * them, and it takes quadratic time. Returns the offset of one that lies more than `most` levels deep.
 */
export function findChainedNesting(text: string, most: number): number | undefined {
  if (text.split("{", most + 1).length <= most) return undefined;
  const parents = new Map<string, string>();
  const open: { id: string; chain: Set<string> }[] = [];
  for (const { 0: token, 1: opened, index } of text.matchAll(TOKENS)) {
    const id = opened ?? token;
    const scope = open.at(-1);
    if (token === "}") open.pop();
    else if (scope && !scope.chain.has(id)) parents.set(id, scope.id);
    if (opened === undefined) continue;
    const chain = new Set([id]);
    for (const step of chain) {
      if (chain.size > most) return index;
      chain.add(parents.get(step) ?? step);
    }
    open.push({ id, chain });
  }
  return undefined;
}

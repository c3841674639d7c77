// What would keep a reader from trusting a picture, found by plain geometry.

const right = (box) => box.x + box.width;
const bottom = (box) => box.y + box.height;
const boxAround = (a, b) => ({
  x: Math.min(a.x, b.x),
  y: Math.min(a.y, b.y),
  width: Math.abs(a.x - b.x),
  height: Math.abs(a.y - b.y),
});
const gapBetween = (a, b) =>
  Math.hypot(Math.max(0, a.x - right(b), b.x - right(a)), Math.max(0, a.y - bottom(b), b.y - bottom(a)));
const holds = (outer, inner, room = 0) =>
  Math.min(inner.x - outer.x, inner.y - outer.y, right(outer) - right(inner), bottom(outer) - bottom(inner)) >= room;
const shrunk = (box, by) => ({ x: box.x + by, y: box.y + by, width: box.width - 2 * by, height: box.height - 2 * by });
const stretchesOf = ({ points }) => points.slice(1).map((point, index) => boxAround(points[index], point));
const gapToEdge = (box, edge) => Math.min(...stretchesOf(edge).map((stretch) => gapBetween(box, stretch)));
const textOf = (label) => `"${label.lines.map(({ text }) => text).join(" ")}"`;

function* pairsOf(list) {
  for (const [index, first] of list.entries()) for (const second of list.slice(index + 1)) yield [first, second];
}

/** How far a point is from a node's outline. */
function offOutline(node, point) {
  const dx = Math.abs(point.x - node.x - node.width / 2);
  const dy = Math.abs(point.y - node.y - node.height / 2);
  if (["dot", "target", "circle"].includes(node.shape)) return Math.abs(Math.hypot(dx, dy) - node.width / 2);
  if (node.shape === "diamond") return Math.abs(dx / node.width + dy / node.height - 0.5) * node.height;
  return Math.abs(Math.max(dx - node.width / 2, dy - node.height / 2));
}

function shareAStretch(a, b) {
  const across = Math.min(right(a), right(b)) - Math.max(a.x, b.x);
  const down = Math.min(bottom(a), bottom(b)) - Math.max(a.y, b.y);
  const areLevel = a.height < 1 && b.height < 1 && down > -3 && across > 2;
  return areLevel || (a.width < 1 && b.width < 1 && across > -3 && down > 2);
}

/** With `hasTrunks`, edges that have the same source or the same target may share a stretch. */
export function layoutFlaws({ width, height, title, nodes, edges }, { hasTrunks = false } = {}) {
  const mayShare = (a, b) => hasTrunks && (a.source === b.source || a.target === b.target);
  const flaws = [];
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const lineOf = (node) => (node ? [node, ...lineOf(byId.get(node.parent))] : []);
  const nameOf = (element) => (element.label ? textOf(element.label) : (element.shape ?? "an edge"));
  const page = { x: 0, y: 0, width, height };
  const texts = [{ label: title }, ...nodes, ...edges].flatMap((owner) =>
    [owner.label, owner.details].filter(Boolean).map((box) => ({ owner, box })),
  );

  for (const [a, b] of pairsOf(texts))
    if (gapBetween(a.box, b.box) < 1) flaws.push(`${textOf(a.box)} touches ${textOf(b.box)}`);
  for (const { owner, box } of texts) {
    if (!holds(page, box)) flaws.push(`${textOf(box)} is off the page`);
    for (const edge of edges)
      if (gapToEdge(box, edge) < 2) flaws.push(`${textOf(box)} touches the edge ${nameOf(edge)}`);
    for (const node of nodes.filter((each) => gapBetween(box, each) < 2)) {
      const mayHold = node === owner || nodes.some(({ parent }) => parent === node.id);
      if (!mayHold || !holds(node, box, 2)) flaws.push(`${textOf(box)} touches the border of ${nameOf(node)}`);
    }
    if (!owner.points) continue;
    const own = gapToEdge(box, owner);
    if (own > 8 || edges.some((edge) => edge !== owner && gapToEdge(box, edge) < own + 4))
      flaws.push(`${textOf(box)} is not plainly its own edge's`);
  }

  for (const [a, b] of pairsOf(nodes))
    if (!lineOf(b).includes(a) && gapBetween(a, b) < 4) flaws.push(`${nameOf(a)} touches ${nameOf(b)}`);
  for (const node of nodes)
    if (!holds(byId.get(node.parent) ?? page, node, node.shape === "port" ? -5.1 : 4))
      flaws.push(`${nameOf(node)} is not inside its parent`);

  for (const [a, b] of pairsOf(edges))
    if (!mayShare(a, b) && stretchesOf(a).some((one) => stretchesOf(b).some((other) => shareAStretch(one, other))))
      flaws.push(`the edges ${nameOf(a)} and ${nameOf(b)} share a stretch`);
  for (const edge of edges) {
    const source = byId.get(edge.source);
    const target = byId.get(edge.target);
    if (!(offOutline(source, edge.points[0]) < 1.5 && offOutline(target, edge.points.at(-1)) < 1.5))
      flaws.push(`the edge ${nameOf(edge)} misses its ends`);
    if (!stretchesOf(edge).every((stretch) => holds(page, stretch)))
      flaws.push(`the edge ${nameOf(edge)} is off the page`);
    const own = new Set([...lineOf(source), ...lineOf(target)]);
    for (const node of nodes)
      if (!own.has(node) && gapToEdge(shrunk(node, 1), edge) < 3)
        flaws.push(`the edge ${nameOf(edge)} runs through ${nameOf(node)}`);
  }
  return flaws;
}

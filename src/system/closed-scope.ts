import { required } from "../model/collections.ts";
import type { PartOutline } from "../records/outline.ts";
import type { PartTree } from "../views/part-tree.ts";

const openParts = new WeakMap<PartTree, Set<PartOutline>>();

/** The lowest part, of this one and those above it, into and out of which no item flows, and into which no statement of a part above reaches. */
export function closedScope(tree: PartTree, part: PartOutline): PartOutline {
  const open = openParts.get(tree) ?? findOpenParts(tree);
  openParts.set(tree, open);
  return tree.upFrom(part).find((each) => !open.has(each) && !isSetFromAbove(tree, each)) as PartOutline;
}

/** Those that hold one end of a flow and not the other. */
function findOpenParts(tree: PartTree): Set<PartOutline> {
  const open = new Set<PartOutline>();
  for (const sender of tree.outline.parts.filter(({ flows }) => flows)) {
    const aroundSender = tree.upFrom(sender);
    const receivers = new Set(sender.flows?.map((flow) => required(tree, flow.target_part_id)));
    for (const partner of [...receivers, ...tree.sendersAbove(sender)]) {
      const aroundPartner = tree.upFrom(partner);
      for (const each of aroundSender) if (!aroundPartner.includes(each)) open.add(each);
      for (const each of aroundPartner) if (!aroundSender.includes(each)) open.add(each);
    }
  }
  return open;
}

export function isSetFromAbove(tree: PartTree, part: PartOutline): boolean {
  return tree.upFrom(part).some((above) => above !== part && above.sets_below);
}

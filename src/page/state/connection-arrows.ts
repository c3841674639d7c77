import type { Listed } from "./diagram.ts";
import type { Shown } from "./shown.ts";

/** The system view's arrows along a connection, which the list of changes names `a.out → b.in` or `a.out → b.in: kind`. */
export function arrowsAlong(name: string, elements: ReadonlyMap<string, Listed>, { part, tree }: Shown): Listed[] {
  const [, from = "", to = ""] = /^(.*?) → (.*)$/s.exec(name) ?? [];
  /** An arrow that ends at a box, and at no port, stands for those of all the ports inside it. */
  function isAt(end: string, boxId = "", portId: unknown): boolean {
    const box = `${tree.get(boxId)?.path}.`;
    const path = `${part.path}.${end}`;
    return portId ? path === box + elements.get(String(portId))?.element.name : path.startsWith(box);
  }
  return [...elements.values()].filter(({ list, element }) => {
    const carried = `: ${element.item_kind}`;
    const isOfKind = to.endsWith(carried);
    if (list !== "flows" || (!isOfKind && !element.target_port && to.includes(": "))) return false;
    const target = isOfKind ? to.slice(0, -carried.length) : to;
    return isAt(from, element.source, element.source_port) && isAt(target, element.target, element.target_port);
  });
}

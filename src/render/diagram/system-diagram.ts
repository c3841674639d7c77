import { groupBy } from "../../model/collections.ts";
import type { SystemFlowData, SystemPartData, SystemViewData } from "../../records/views.ts";
import { itemLabel } from "../notation.ts";
import { type Diagram, type DiagramEdge, type DiagramNode, replacedTexts } from "./diagram.ts";

export function systemDiagram({ part, parts, ports, flows }: SystemViewData): Diagram {
  const children = groupBy(parts, (each) => each.parent_id);
  // In a comparison, a port's id may be a part's in the other revision, and a flow's port may have moved to another part.
  const partIds = new Set(parts.map(({ id }) => id));
  const owners = new Map(ports.flatMap(({ id, part_id }) => (partIds.has(id) ? [] : [[id, part_id]])));
  const portAt = (partId: string, id = ""): string | undefined => (owners.get(id) === partId ? id : undefined);
  const portsOf = groupBy(ports, (port) => port.part_id);

  function drawPort({ id, name, change }: SystemViewData["ports"][number]): DiagramNode {
    return { ...(partIds.has(id) ? { id: `${id}-port`, ids: [id] } : { id }), name, change, shape: "port" };
  }

  function detailsOf({ id, name, type, parts_inside: count }: SystemPartData): string[] {
    const hidden = count > 0 && !children.has(id) && `${count} ${count === 1 ? "part" : "parts"} inside`;
    return [type !== name && `: ${type}`, hidden].filter((text) => text !== false);
  }

  function draw(each: SystemPartData): DiagramNode {
    const { id, name, change } = each;
    const own = portsOf.get(id)?.map(drawPort);
    const inside = children.get(id)?.map(draw);
    return {
      id,
      name: each.external ? each.path : name,
      change,
      shape: each.external ? "outside-part" : "part",
      details: detailsOf(each),
      old: replacedTexts(each, (version) => [version.name, ...detailsOf(version)]),
      ...(inside ? { children: [...(own ?? []), ...inside] } : { ports: own }),
    };
  }

  /** The kinds of item that take one way share its arrow. An opened part's ports are nodes inside it. */
  function toEdge(sharing: readonly SystemFlowData[]): DiagramEdge {
    const first = sharing[0] as SystemFlowData;
    const { id, change, source, target } = first;
    const sourcePort = portAt(source, first.source_port);
    const targetPort = portAt(target, first.target_port);
    return {
      id,
      ids: sharing.length > 1 ? sharing.map((flow) => flow.id) : undefined,
      kind: "item",
      change,
      ...(children.has(source) ? { source: sourcePort ?? source } : { source, sourcePort }),
      ...(children.has(target) ? { target: targetPort ?? target } : { target, targetPort }),
      texts: [sharing.map(itemLabel).sort().join(",\n")],
      old: replacedTexts(first, (flow) => [itemLabel(flow)]),
    };
  }

  const ways = groupBy(flows, (flow) =>
    flow.change ? flow : JSON.stringify([flow.source_port ?? flow.source, flow.target_port ?? flow.target]),
  );
  const tops = children.get(null)?.map(draw) ?? [];
  // The title names the part. It needs a frame only to tell its inside from what is outside.
  const unframed = tops.length === 1 && !portsOf.has(part.id) ? tops[0]?.children : undefined;
  return { title: `${part.name}: parts`, notes: [], nodes: unframed ?? tops, edges: [...ways.values()].map(toEdge) };
}

import { idsFromNames } from "../formats/mermaid/ids-from-names.ts";
import { groupBy, required } from "../model/collections.ts";
import type { SystemPartData, SystemViewData } from "../records/views.ts";
import { changeClasses, escapeMermaid, indent, titled } from "./mermaid-text.ts";
import { itemLabel, signed } from "./notation.ts";

/** A flowchart. Mermaid has no ports, so each is a small node in its part. */
export function systemMermaid({ part, parts, ports, flows }: SystemViewData): string {
  const children = groupBy(parts, (each) => each.parent_id);
  const portsOf = groupBy(ports, (port) => port.part_id);
  const newId = idsFromNames();
  const ids = new Map<string, string>();
  for (const { id, name, parent_id } of parts) ids.set(id, newId({ key: id, name, within: ids.get(parent_id ?? "") }));
  for (const { id, name, part_id } of ports)
    ids.set(id, newId({ key: id, name, within: ids.get(part_id), isCommon: true }));

  function declare({ id, name, path, external, change }: SystemPartData): string[] {
    const text = `["${signed(escapeMermaid(external ? path : name), change)}"]`;
    const inside = [
      ...(portsOf.get(id) ?? []).map(
        (port) => `${required(ids, port.id)}(["${signed(escapeMermaid(port.name), port.change)}"])`,
      ),
      ...(children.get(id) ?? []).flatMap(declare),
    ];
    return inside.length > 0
      ? [`subgraph ${required(ids, id)} ${text}`, ...indent(inside), "end"]
      : [required(ids, id) + text];
  }

  const links = flows.map((flow) => {
    const { source_port = flow.source, target_port = flow.target, change } = flow;
    return `${required(ids, source_port)} -.->|"${signed(escapeMermaid(itemLabel(flow)), change)}"| ${required(ids, target_port)}`;
  });
  const classes = changeClasses([...parts, ...ports].map(({ id, change }) => [required(ids, id), change]));
  const lines = [...(children.get(null) ?? []).flatMap(declare), ...links, ...classes];
  return [...titled(part.name), "flowchart LR", ...indent(lines), ""].join("\n");
}

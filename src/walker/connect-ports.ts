import { required } from "../model/collections.ts";
import { type Diagnostic, error, formatPath, type Path, quote, warning } from "../model/diagnostic.ts";
import { deriveId } from "../model/ids.ts";
import { suggestFrom } from "../model/nearest-name.ts";
import type { PlacedPart } from "./place-parts.ts";

export interface Port {
  id: string;
  name: string;
  part: PlacedPart;
}

export interface Connection {
  owner: PlacedPart;
  source: Port;
  target: Port;
  carrying?: string;
}

export interface Wiring {
  /** Each part's ports by name: those that it or its type lists, and those that their uses imply. */
  ports: Map<PlacedPart, Map<string, Port>>;
  connections: Connection[];
}

/** Applies each type's connections to its parts. */
export function connectPorts(parts: readonly PlacedPart[], diagnostics: Diagnostic[]): Wiring {
  const ports = new Map(parts.map((part) => [part, new Map<string, Port>()]));
  const reported = new Set<string>();

  function portOf(part: PlacedPart, name: string): Port {
    const own = required(ports, part);
    const port = own.get(name) ?? { id: part.instance.ports?.get(name) ?? deriveId(part.id, "port", name), name, part };
    own.set(name, port);
    return port;
  }

  /** A connection stands once in its type, so its diagnostic is told once, however many parts have that type. */
  function reportOnce(at: Path, diagnostic: () => Diagnostic): void {
    const key = formatPath(at);
    if (!reported.has(key) && reported.add(key)) diagnostics.push(diagnostic());
  }

  function follow(owner: PlacedPart, path: readonly string[], at: Path): Port | undefined {
    let part = owner;
    for (const [index, name] of path.slice(0, -1).entries()) {
      const { children, instance } = part;
      const child = children.get(name);
      if (!child) {
        reportOnce(at, () => {
          const message = `${quote(instance.name)} has no part ${quote(name)}.${suggestFrom(() => children.keys())(name)}`;
          return error("dangling-reference", [...at, index], message);
        });
        return undefined;
      }
      part = child;
    }
    const name = path.at(-1);
    // A path that could not be read has been reported.
    if (name === undefined) return undefined;
    const listed = part.type?.ports ?? [];
    if (listed.length > 0 && !required(ports, part).has(name)) {
      reportOnce(at, () => {
        const hint = suggestFrom(() => listed.map((port) => port.name))(name);
        return warning("undeclared-name", at, `${quote(part.instance.name)} lists no port ${quote(name)}.${hint}`);
      });
    }
    return portOf(part, name);
  }

  for (const part of parts) {
    for (const name of part.instance.ports?.keys() ?? []) portOf(part, name);
    for (const { name } of part.type?.ports ?? []) portOf(part, name);
  }
  const connections: Connection[] = [];
  for (const owner of parts) {
    for (const [index, edge] of (owner.type?.edges ?? []).entries()) {
      const at = ["types", owner.instance.type, "edges", index];
      const source = follow(owner, edge.source.path, [...at, "source", "path"]);
      const target = follow(owner, edge.target.path, [...at, "target", "path"]);
      if (source && target) connections.push({ owner, source, target, carrying: edge.carrying });
    }
  }
  return { ports, connections };
}

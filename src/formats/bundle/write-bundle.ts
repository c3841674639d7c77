import { BUNDLE_FORMAT, type PartInstance, type TypeDefinition } from "../../model/bundle.ts";
import { filledKeys } from "../../model/encoding.ts";

/** A bundle as JSON that reads into the same bundle. */
export function writeBundle(types: ReadonlyMap<string, TypeDefinition>, root: PartInstance): string {
  const filled = Object.fromEntries([...types].map(([name, type]) => [name, filledKeys(type)]));
  return `${JSON.stringify({ format: BUNDLE_FORMAT, types: filled, root: writePart(root) }, null, 2)}\n`;
}

function writePart({ ports, values, parts, ...rest }: PartInstance): object {
  return {
    ...rest,
    ports: ports && Object.fromEntries(ports),
    values: values && Object.fromEntries(values),
    parts: parts.length > 0 ? parts.map(writePart) : undefined,
  };
}

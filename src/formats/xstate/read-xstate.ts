import { type Diagnostic, isError, type Locate, type Path } from "../../model/diagnostic.ts";
import { readersFor } from "../bundle/read-type.ts";
import type { ReadContext, Reading } from "../format.ts";
import { valueReader } from "../read-value.ts";
import { uniqueNames } from "../statechart/plain-chart.ts";
import type { Document } from "../text/document.ts";
import { missingName, type Translation } from "../translation.ts";
import type { Origin } from "./code-uses.ts";
import type { ReadMachine, XInvoke } from "./link-invoked.ts";
import { MachineReader } from "./machine-reader.ts";
import { StateNodes } from "./state-nodes.ts";
import { type XState, xstateSchema } from "./xstate-schema.ts";

const readMachine = valueReader(xstateSchema);

/** An XState machine's configuration is a model of one part, with a part below it for each machine that it invokes. */
export function readXState({ value, locate }: Document, { limits, fallbackName }: ReadContext): Reading {
  const diagnostics: Diagnostic[] = [];
  const machine = readMachine(value, diagnostics);
  if (diagnostics.some(isError)) return { diagnostics, locate };
  const name = machine.id ?? fallbackName;
  if (name === undefined) return { diagnostics: [...diagnostics, missingName()], locate };
  readersFor(limits).readName(name, diagnostics);
  const types = new Map<string, Translation<Origin>>();
  const { part: root } = readPart(machine, { name, typeName: name, at: [] }, types, diagnostics);
  const written = Array.from(types, ([key, type]) => [key, type.written({ semantics: "xstate" })] as const);
  const originOf = ([top, typeName, ...rest]: Path): Origin | undefined =>
    top === "types" ? (types.get(String(typeName))?.placeOf(rest) ?? { at: [] }) : undefined;
  // The lines of JSON that was made from a module would mislead.
  const inModule: Locate = (paths) => paths.map((path) => originOf(path)?.place ?? machine.place);
  return {
    bundle: { types: new Map(written), root },
    diagnostics,
    locate: machine.place ? inModule : (paths) => locate(paths.map((path) => originOf(path)?.at ?? path)),
  };
}

/** Adds the machine's type, and those of the machines that it invokes. */
function readPart(
  machine: XState,
  { name, typeName, at }: { name: string; typeName: string; at: Path },
  types: Map<string, Translation<Origin>>,
  diagnostics: Diagnostic[],
): ReadMachine {
  const nodes = new StateNodes(machine, name, at);
  const newName = uniqueNames();
  const invoked = new Map<XInvoke, ReadMachine>();
  for (const node of nodes.all) {
    for (const [index, invoke] of (node.definition.invoke ?? []).entries()) {
      const child = invoke.machine as XState | undefined;
      if (!child) continue;
      const own = newName((child.id ?? invoke.src?.type ?? node.key).replaceAll(".", "_"));
      const inner = { name: own, typeName: `${typeName}.${own}`, at: [...node.at, "invoke", index, "machine"] };
      invoked.set(invoke, readPart(child, inner, types, diagnostics));
    }
  }
  const { type, code } = new MachineReader(nodes, invoked, diagnostics);
  types.set(typeName, type);
  return { part: { name, type: typeName, parts: Array.from(invoked.values(), ({ part }) => part) }, nodes, code };
}

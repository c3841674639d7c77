import type { Finding } from "../../checks/finding.ts";
import { nameOfConstraint } from "../../checks/requirement-fails.ts";
import type { TypeDefinition } from "../../model/bundle.ts";
import { required } from "../../model/collections.ts";
import type { Path, SourcePlace } from "../../model/diagnostic.ts";
import { ID_PREFIX_LENGTH } from "../../model/ids.ts";
import { flowNodeId, stateId, transitionId } from "../../model/local-ids.ts";
import { resolveCheckedType } from "../../model/resolve-type.ts";
import type { OpenedModel } from "../../system/opened-model.ts";
import { kindJudgedBy, type Verdict } from "../verdicts.ts";

type NamedList = "rules" | "scenarios" | "events" | "guards";

const indexes = new WeakMap<object, Map<string, number>>();

function pathByName(type: TypeDefinition, list: NamedList, name: string): Path | undefined {
  const entries = type[list] ?? [];
  if (!indexes.has(entries)) indexes.set(entries, new Map(entries.map((entry, index) => [entry.name, index])));
  const index = required(indexes, entries).get(name);
  return index === undefined ? undefined : [list, index];
}

const drawn = new WeakMap<TypeDefinition, Map<string, Path>>();

/** By the type's half of each id. */
function drawnIn(type: TypeDefinition): Map<string, Path> {
  if (!drawn.has(type)) {
    const { machine, flow } = resolveCheckedType(type);
    const entries = [
      ...machine.states.map((state) => [stateId(state), state.at] as const),
      ...machine.transitions.map((each) => [transitionId(each, each.targets[0] ?? each.from), each.at] as const),
      ...flow.nodes.map((node) => [flowNodeId(node), node.at] as const),
    ];
    drawn.set(type, new Map(entries));
  }
  return required(drawn, type);
}

/** Nothing where the finding is about the whole part. */
function pathOfFinding(type: TypeDefinition, finding: Finding): Path | undefined {
  const { code, name, element_id } = finding;
  const judged = kindJudgedBy(finding);
  const declared = judged && pathByName(type, `${judged}s`, name);
  if (declared) return declared;
  // It is drawn at a transition that has the guard, and the code that fails is the guard's own.
  const guard = code === "code-raises" && finding.view === "state" && pathByName(type, "guards", name);
  if (guard) return guard;
  if (code === "requirement-fails")
    return ["constraints", type.constraints?.findIndex((each) => nameOfConstraint(each) === name) ?? 0];
  if (code === "runtime-differs" && finding.severity === "error") return ["runtime_differs"];
  if (code === "unused-event") return pathByName(type, "events", name);
  if (code === "unused-guard") return pathByName(type, "guards", name);
  if (code !== "endless-cascade") return drawnIn(type).get(element_id.slice(ID_PREFIX_LENGTH));
  const index = type.transitions.findIndex(({ event, events }) => event === name || events?.includes(name));
  return index < 0 ? undefined : ["transitions", index];
}

/** Adds to each finding or verdict the place of its declaration. `file` is the model's own. */
export function withPlaces<Subject extends Finding | Verdict>(
  model: OpenedModel,
  subjects: readonly Subject[],
  file?: string,
): (Subject & SourcePlace)[] {
  const { parts, types, part_types } = model.outline;
  const typeNames = new Map(parts.map(({ id }, index) => [id, types[part_types[index] ?? 0]?.[0] ?? ""]));
  const paths = subjects.map((subject: Finding | Verdict): Path => {
    const type = model.typeOf(required(model.tree, subject.part_id));
    const path = "code" in subject ? pathOfFinding(type, subject) : pathByName(type, `${subject.kind}s`, subject.name);
    return ["types", required(typeNames, subject.part_id), ...(path ?? [])];
  });
  const places = paths.length > 0 ? model.locate?.(paths) : [];
  return subjects.map((subject, index) => ({ ...subject, ...(file !== undefined && { file }), ...places?.[index] }));
}

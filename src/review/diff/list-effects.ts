import type { Finding } from "../../checks/finding.ts";
import { quote } from "../../model/diagnostic.ts";
import type { OpenedModel } from "../../system/opened-model.ts";
import { inWords } from "../../system/system-part.ts";
import type { Assessment } from "../assess.ts";
import { kindJudgedBy, verdictKey } from "../verdicts.ts";
import { elementReach } from "./element-reach.ts";
import type { ModelDiff, StateChange, VerdictChange } from "./model-diff.ts";

export interface AssessedModel extends Assessment {
  model: OpenedModel;
}

type Code = Finding["code"];

/** These stand at the state in which their run happens to end. They are the same finding wherever that is. */
const PLACED_BY_RUN: Code[] = ["scenario-fails", "exploration-incomplete", "item-dropped"];
const OUT_OF_REACH: Code[] = ["unreachable-state", "state-never-reached"];
/** A search reports only the first of these, which hides the others. */
const FIRST_ONLY: Code[] = ["deadlock", "endless-cascade"];
/** Only a search that has come to its end shows that these are gone. */
const FOUND_BY_SEARCH: Code[] = ["item-dropped", "out-of-range", "code-raises"];

/** What a change does to the findings, the verdicts and the states that can be reached. */
export function listEffects(
  before: AssessedModel | undefined,
  after: AssessedModel,
): Pick<ModelDiff, "findings" | "verdicts" | "states" | "caveats"> {
  const added = without(after.findings, before?.findings ?? []);
  const gone = without(before?.findings ?? [], after.findings);
  const reachNow = elementReach(after.model);
  const reachThen = before && elementReach(before.model);
  const isCutShort = after.findings.some(isSearchCutShort);
  const passed = new Set(
    after.verdicts.flatMap((each) => (each.verdict === "passed" ? verdictKey(each.kind, each) : [])),
  );

  function isMended(finding: Finding): boolean {
    const { code } = finding;
    if (isSearchCutShort(finding)) return !isCutShort;
    if (kindJudgedBy(finding)) return passed.has(verdictKey(kindJudgedBy(finding), finding));
    if (OUT_OF_REACH.includes(code) || code === "transition-never-fires") return reachNow(finding) !== "not-seen";
    if (FIRST_ONLY.includes(code)) return !isCutShort && !added.some((other) => other.code === code);
    return !FOUND_BY_SEARCH.includes(code) || !isCutShort;
  }
  const mended = new Set(gone.filter(isMended));
  const statesAmong = (findings: readonly Finding[], reach?: typeof reachNow): StateChange[] =>
    findings
      .filter((finding) => OUT_OF_REACH.includes(finding.code) && reach?.(finding) === "reached")
      .map(({ part, part_id, element_id, name }) => ({ part, part_id, element_id, name }));
  const caveatsOf = (version: string, findings: readonly Finding[] = []): string[] =>
    findings.filter(isSearchCutShort).map(({ message }) => `In the ${version} version: ${message}`);

  return {
    findings: { new: added, mended: [...mended], no_longer_reported: gone.filter((each) => !mended.has(each)) },
    verdicts: changedVerdicts(before, after),
    states: { now_reachable: statesAmong(gone, reachNow), now_unreachable: statesAmong(added, reachThen) },
    caveats: [...caveatsOf("old", before?.findings), ...caveatsOf("new", after.findings), ...fileReaders(after.model)],
  };
}

/** One sentence for each type whose code may read a file. */
function fileReaders({ outline, tree, typeOf }: OpenedModel): string[] {
  const firstOfType = new Map(outline.parts.toReversed().map((part) => [part.type_hash, part]));
  return [...firstOfType.values()].reverse().flatMap((part) => {
    const { guards, actions, transitions } = typeOf(part);
    const names = [
      ...[...guards, ...actions].flatMap(({ name, reads_files }) => (reads_files ? quote(name) : [])),
      ...transitions.flatMap(({ event = "", reads_files }) => (reads_files ? `the guard on ${quote(event)}` : [])),
    ];
    if (names.length === 0) return [];
    return `In ${quote(tree.pathOf(part))}, ${inWords(names)} may read a file. A change of that file is not seen here.`;
  });
}

/** Whether it is about the search of a group of parts, and not about one rule or scenario. */
function isSearchCutShort({ code, message }: Finding): boolean {
  return code === "exploration-incomplete" && !/^The (rule|scenario) /.test(message);
}

/** The same for a finding in each version that has it. */
export function findingKey({ code, part_id, name, element_id, severity }: Finding): string {
  return JSON.stringify([code, severity, part_id, name, PLACED_BY_RUN.includes(code) ? "" : element_id]);
}

function without(findings: readonly Finding[], others: readonly Finding[]): Finding[] {
  const known = new Set(others.map(findingKey));
  return findings.filter((finding) => !known.has(findingKey(finding)));
}

export function changedVerdicts(before?: AssessedModel, after?: AssessedModel): VerdictChange[] {
  type Judged = Pick<VerdictChange, "kind" | "part" | "name"> & { verdict: VerdictChange["after"] };
  const byKey = (version?: AssessedModel) =>
    new Map<string, Judged>([
      ...(version?.verdicts ?? []).map((each) => [verdictKey(each.kind, each), each] as const),
      ...(version?.requirements ?? []).map(
        ({ name, part, verdict }) =>
          [
            name,
            { kind: "requirement", part: part ?? (after ?? before)?.model.root.name ?? "", name, verdict },
          ] as const,
      ),
    ]);
  const old = byKey(before);
  const now = byKey(after);
  return Array.from(new Map([...old, ...now]), ([key, { kind, part, name }]) => ({
    kind,
    part,
    name,
    before: old.get(key)?.verdict ?? null,
    after: now.get(key)?.verdict ?? null,
  })).filter((change) => change.before !== change.after);
}

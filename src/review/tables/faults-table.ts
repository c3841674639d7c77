import { count } from "../../model/count.ts";
import type { PartOutline } from "../../records/outline.ts";
import type { OpenedModel } from "../../system/opened-model.ts";
import { type FaultSet, findFaultSets } from "../../system/rules/fault-sets.ts";
import { Explorer } from "../../system/search/explorer.ts";
import { pathUnder } from "../../system/system-part.ts";
import { describeInput } from "../describe-run.ts";
import { SEPARATOR, type Table } from "./table.ts";

/** For each rule of these parts, the smallest sets of faults that break it. Paths start at the root. */
export function faultsTable(model: OpenedModel, parts: readonly PartOutline[]): Table {
  const explorer = new Explorer(model.system(), model.limits);
  const owners = parts.map(({ id }) => model.systemPart(id)).filter(({ type }) => type.rules);
  const rows = owners.flatMap((part) =>
    part.machine.rules.flatMap((rule) => {
      const name = pathUnder(part.path, rule.name);
      const { sets, open } = findFaultSets(explorer, part, rule);
      const unknown = open && [`With ${count(open.count, "fault")} or more, it could not be decided.`, ...open.caveats];
      return [
        ...sets.map((set) => [name, set.faults.join(", "), String(set.faults.length), describeSteps(set)]),
        ...(unknown ? [[name, "unknown", "", unknown.join(" ")]] : []),
      ];
    }),
  );
  return { columns: ["Rule", "Faults", "Count", "Run"], rows };
}

function describeSteps({ steps, loopFrom }: FaultSet): string {
  return steps
    .map((step, index) => (index === loopFrom ? "and then for ever: " : "") + describeInput(step))
    .join(SEPARATOR);
}

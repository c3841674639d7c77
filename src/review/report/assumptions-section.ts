import { showValue } from "../../model/values.ts";
import { assumptionsOf } from "../../system/assumptions.ts";
import { type Content, joined, list, table, tag } from "./html.ts";
import type { ReportSubject } from "./report-subject.ts";

/** A fleet has thousands of inputs, which nobody reads on a page. */
const MOST_LISTED = 200;

function listed(entries: readonly string[]): Content {
  const rest = entries.length - MOST_LISTED;
  return [
    joined(
      entries.slice(0, MOST_LISTED).map((entry) => tag("code", entry)),
      "; ",
    ),
    rest > 0 && ` and ${rest.toLocaleString("en")} more, which check --format json lists`,
  ];
}

export function assumptionsSection({ model }: ReportSubject): Content {
  const { inputs, values, external, timers = [], faults = [], notes } = assumptionsOf(model.system());
  const starts = Object.entries(values).map(([key, value]) => `${key} = ${showValue(value)}`);
  const lists: [title: string, entries: string[]][] = [
    ["Inputs", inputs],
    ["Faults", faults],
    ["Timers", timers],
    ["External variables", external],
    ["Values at the start", starts],
  ];
  const rows = lists.filter(([, entries]) => entries.length > 0).map(([title, entries]) => [title, listed(entries)]);
  return [list(notes), table(["What", "In this model"], rows)];
}

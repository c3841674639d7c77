import type { TableFormat, TableKind } from "../review/formats.ts";
import { tableOf } from "../review/tables/make-table.ts";
import { writeTable } from "../review/tables/write-table.ts";
import { openModel, partNamed } from "../system/opened-model.ts";
import { type ExploreOptions, exploring } from "./explore-options.ts";
import type { TargetOptions } from "./load-target.ts";
import { readTarget } from "./read-target.ts";
import { printText } from "./terminal.ts";

export interface TableOptions extends TargetOptions, ExploreOptions {
  format: TableFormat;
  depth?: number;
}

export async function tableCommand(
  kind: TableKind,
  target: string,
  viewId: string | undefined,
  options: TableOptions,
): Promise<void> {
  const checked = await readTarget(target, options);
  const table = await exploring(options, (limits) => {
    const model = openModel(checked, limits);
    return tableOf(model, kind, partNamed(model, viewId), options.depth);
  });
  printText(writeTable(table, options.format), options.format);
}

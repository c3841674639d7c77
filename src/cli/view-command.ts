import type { FramingTexts } from "../render/diagram/framing.ts";
import type { ViewKind } from "../render/picture-formats.ts";
import { type ClientOptions, call } from "./client.ts";
import { printJson, printText } from "./terminal.ts";

export interface ViewCommandOptions extends ClientOptions, FramingTexts {
  format: string;
  depth?: number;
  hide?: string;
  revision?: number;
  compare?: number;
  scenario?: string;
  rule?: string;
}

export async function viewCommand(kind: ViewKind, viewId: string, options: ViewCommandOptions): Promise<void> {
  const { format, depth, hide, revision, compare, scenario, rule, fold, unfold, near, reach } = options;
  const body = await call(options, `/${kind}-view`, {
    view_id: viewId,
    format,
    depth,
    hide,
    revision,
    compare,
    scenario,
    rule,
    fold,
    unfold,
    near,
    reach,
  });
  if (format === "json") printJson(JSON.parse(body));
  else printText(body, format);
}

import { type ClientOptions, call } from "./client.ts";

export interface ViewCommandOptions extends ClientOptions {
  format: string;
  depth?: number;
  hide?: string;
  revision?: number;
  compare?: number;
}

export async function viewCommand(
  kind: "state" | "action",
  viewId: string,
  options: ViewCommandOptions,
): Promise<void> {
  const { format, depth, hide, revision, compare } = options;
  const body = await call(options, `/${kind}-view`, { view_id: viewId, format, depth, hide, revision, compare });
  process.stdout.write(format === "json" ? `${JSON.stringify(JSON.parse(body), null, 2)}\n` : body);
}

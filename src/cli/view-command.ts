import { type ClientOptions, call } from "./client.ts";

export interface ViewOptions extends ClientOptions {
  depth?: string;
  hide?: string;
}

export async function viewCommand(kind: "state" | "action", viewId: string, options: ViewOptions): Promise<void> {
  const body = await call(options, `/${kind}-view`, { view_id: viewId, depth: options.depth, hide: options.hide });
  process.stdout.write(`${JSON.stringify(JSON.parse(body), null, 2)}\n`);
}

// Carries previews from the readers to the writer.

import { BroadcastChannel } from "node:worker_threads";
import type { Preview } from "../../ingest/preview.ts";

const channel = new BroadcastChannel("behavior-projector previews");
channel.unref();

export function sendPreview(preview: Preview): void {
  channel.postMessage(preview);
}

export function onPreview(listener: (preview: Preview) => void): void {
  channel.onmessage = (event) => listener((event as { data: Preview }).data);
}

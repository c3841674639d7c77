// A reader tells the writer of an outline while it stores that. The writer has then parsed it by the time the job
// comes. Outlines go by their content hashes, so a message that is late or for no job does no harm.

import { BroadcastChannel } from "node:worker_threads";

const channel = new BroadcastChannel("behavior-projector outlines");
channel.unref();

export function announceOutline(hash: string, text: string): void {
  channel.postMessage([hash, text]);
}

export function onOutline(listener: (hash: string, text: string) => void): void {
  channel.onmessage = (event) => listener(...(event as { data: [string, string] }).data);
}

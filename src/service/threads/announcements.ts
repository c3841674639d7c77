// A reader tells the writer of an outline and of its new types while it stores them. The writer then has them at hand
// when the job comes. They go by their content hashes, so a message that is late or for no job does no harm.

import { BroadcastChannel } from "node:worker_threads";
import type { Announcement } from "../../ingest/load-bundle.ts";

const channel = new BroadcastChannel("behavior-projector announcements");
channel.unref();

export function announce(announcement: Announcement): void {
  channel.postMessage(announcement);
}

export function onAnnouncement(listener: (announcement: Announcement) => void): void {
  channel.onmessage = (event) => listener((event as { data: Announcement }).data);
}

import { sha256 as portableSha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

// Node's own function is many times faster. It is asked for and not imported, so that a browser's bundle builds.
const crypto = globalThis.process?.getBuiltinModule?.("node:crypto");

/** In hex. */
export function sha256(data: string | Uint8Array): string {
  if (crypto) return crypto.hash("sha256", data);
  return bytesToHex(portableSha256(typeof data === "string" ? new TextEncoder().encode(data) : data));
}

import { sha256 as portableSha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

// Node's own functions are many times faster. They are asked for and not imported, so that a browser's bundle builds.
const crypto = globalThis.process?.getBuiltinModule?.("node:crypto");
const buffer = globalThis.process?.getBuiltinModule?.("node:buffer");

/** In hex. */
export function sha256(data: string | Uint8Array): string {
  if (crypto) return crypto.hash("sha256", data);
  return bytesToHex(portableSha256(typeof data === "string" ? new TextEncoder().encode(data) : data));
}

export function isUtf8(bytes: Uint8Array): boolean {
  if (buffer) return buffer.isUtf8(bytes);
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

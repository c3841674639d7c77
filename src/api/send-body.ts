import type { Request, Response } from "express";
import { type Body, gzipped } from "../queries/body-cache.ts";

/** Below this, compressing and inflating cost more time than they save on a local network. */
const SMALLEST_TO_COMPRESS = 16 * 1024;

/** Sends a prepared body, or 304 if the caller has it. A client must ask again before it reuses one. */
export async function sendBody(request: Request, response: Response, body: Body): Promise<void> {
  response.setHeader("ETag", `W/"${body.hash}"`);
  response.setHeader("Cache-Control", "private, no-cache");
  // An SVG opened by itself is a document of this origin.
  if (body.contentType.startsWith("image/")) response.setHeader("Content-Security-Policy", "default-src 'none'");
  response.appendHeader("Vary", "Accept-Encoding");
  // Not `request.fresh`: `fetch` adds `Cache-Control: no-cache` to a conditional request, and express then says no.
  const known = request.headers["if-none-match"];
  const isKnown = known === "*" || known?.includes(`"${body.hash}"`);
  if (isKnown && request.method !== "POST") return void response.writeHead(304).end();

  const compress = body.bytes.length >= SMALLEST_TO_COMPRESS && request.acceptsEncodings("gzip", "identity") === "gzip";
  const bytes = compress ? await gzipped(body) : body.bytes;
  if (compress) response.setHeader("Content-Encoding", "gzip");
  response.writeHead(200, { "Content-Type": body.contentType, "Content-Length": bytes.length }).end(bytes);
}

import { fileURLToPath } from "node:url";
import express, { type RequestHandler } from "express";

// Whatever a model's text holds, the page runs only its own scripts and talks only to this service.
const POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'";

const serveFiles = express.static(fileURLToPath(new URL("../page", import.meta.url)), {
  // The files are small. A range that is out of bounds would be an error of its own kind.
  acceptRanges: false,
  setHeaders: (response) => response.setHeader("Content-Security-Policy", POLICY),
});

/** The page's files. They hold no data, so they need no token. */
export const servePage: RequestHandler = (request, response, next) =>
  serveFiles(request, response, (thrown?: unknown) => {
    const isUnmet = (thrown as { status?: number } | undefined)?.status === 412;
    if (isUnmet) response.status(412).set("Content-Length", "0").end();
    else next(thrown);
  });

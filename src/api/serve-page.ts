import { fileURLToPath } from "node:url";
import express, { type RequestHandler } from "express";

// Whatever a model's text holds, the page runs only its own scripts and talks only to this service.
const POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'";

/** The page's files. They hold no data, so they need no token. */
export const servePage: RequestHandler = express.static(fileURLToPath(new URL("../page", import.meta.url)), {
  setHeaders: (response) => response.setHeader("Content-Security-Policy", POLICY),
});

import { randomUUID } from "node:crypto";
import type { RequestHandler } from "express";
import type { Logger } from "pino";
import type { Metrics } from "./metrics.ts";

/** Gives each request an id, and when it is over, one log line and one measurement. */
export function observeRequests(log: Logger, metrics: Metrics): RequestHandler {
  return (request, response, next) => {
    const started = performance.now();
    const given = request.headers["x-request-id"];
    const request_id = typeof given === "string" && /^[\w.-]{1,100}$/.test(given) ? given : randomUUID();
    // The path alone: headers and the query string are where a token could stand.
    const { method, path } = request;
    response.setHeader("X-Request-Id", request_id);
    response.setHeader("X-Content-Type-Options", "nosniff");
    response.once("close", () => {
      const ms = performance.now() - started;
      const { statusCode: status, locals, writableFinished } = response;
      metrics.observeRequest(method, request.route?.path ?? "other", status, ms);
      const aborted = writableFinished ? undefined : true;
      const line = {
        request_id,
        method,
        path,
        project_id: locals.project,
        status,
        ms: Math.round(ms * 10) / 10,
        aborted,
        err: locals.error,
      };
      log[status === 500 ? "error" : "info"](line, "request");
    });
    next();
  };
}

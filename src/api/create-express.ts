import { IncomingMessage, type ServerOptions, ServerResponse } from "node:http";
import express, { type Express } from "express";

/**
 * An app without routes, and the options for its server. Express gives each request and response another prototype,
 * which makes V8 slow at all that touches them. With these options they have that prototype from the start.
 */
export function createExpress(): { app: Express; serverOptions: ServerOptions } {
  const app = express().disable("x-powered-by").disable("etag");
  class AppRequest extends IncomingMessage {}
  class AppResponse<Request extends IncomingMessage> extends ServerResponse<Request> {}
  app.request = Object.setPrototypeOf(AppRequest.prototype, app.request);
  app.response = Object.setPrototypeOf(AppResponse.prototype, app.response);
  return { app, serverOptions: { IncomingMessage: AppRequest, ServerResponse: AppResponse } };
}

import cors from "cors";
import type { Express, Request, RequestHandler, Response } from "express";
import type { Logger } from "pino";
import type * as z from "zod";
import { groupBy } from "../model/collections.ts";
import { quote } from "../model/diagnostic.ts";
import { RequestError } from "../model/request-error.ts";
import type { Disk } from "../store/disk.ts";
import type { ProjectId } from "../store/project-id.ts";
import { guardBrowsers } from "./guard-browsers.ts";
import type { Metrics } from "./metrics.ts";
import { observeRequests } from "./observe-requests.ts";
import { describeApi } from "./openapi.ts";
import { blameDisk, sendProblem } from "./problems.ts";
import { PREFIX, type Route, type Services } from "./route.ts";
import { INSPECTION_ROUTES } from "./routes/inspection-routes.ts";
import { JOB_ROUTES } from "./routes/job-routes.ts";
import { MODEL_ROUTES } from "./routes/model-routes.ts";
import { REVIEW_ROUTES } from "./routes/review-routes.ts";
import { REVISION_ROUTES } from "./routes/revision-routes.ts";
import { SYSTEM_ROUTES } from "./routes/system-routes.ts";
import { VIEW_ROUTES } from "./routes/view-routes.ts";
import { servePage } from "./serve-page.ts";
import { authenticate, type Tokens } from "./tokens.ts";

export interface AppParts extends Services {
  log: Logger;
  metrics: Metrics;
  version: string;
  /** The private Neo4j's. */
  disk?: Disk;
  tokens?: Tokens;
  corsOrigins: string[];
  allowedHosts: string[];
  phase(): "starting" | "serving" | "stopping";
}

const ROUTES = [
  ...VIEW_ROUTES,
  ...JOB_ROUTES,
  ...MODEL_ROUTES,
  ...REVISION_ROUTES,
  ...INSPECTION_ROUTES,
  ...SYSTEM_ROUTES,
  ...REVIEW_ROUTES,
];

export function addRoutes(app: Express, parts: AppParts): Express {
  const { log, metrics, tokens, corsOrigins, queries, phase } = parts;
  app.use(observeRequests(log, metrics));
  if (!tokens) app.use(guardBrowsers(corsOrigins, parts.allowedHosts));
  if (corsOrigins.length > 0) {
    const exposedHeaders = ["ETag", "Location", "Retry-After", "X-Request-Id"];
    app.use(cors({ origin: corsOrigins.includes("*") ? "*" : corsOrigins, exposedHeaders, maxAge: 600 }));
  }

  for (const [path, routes] of groupBy(ROUTES, (route) => route.path)) {
    const mount = app.route(PREFIX + path.replace(/\{(\w+)\}/g, ":$1"));
    for (const route of routes) mount[route.method](handlerFor(route, parts));
    mount.all((request, response) => {
      response.set("Allow", routes.map((route) => route.method.toUpperCase()).join(", "));
      throw new RequestError("method-not-allowed", `This route does not take ${request.method}.`);
    });
  }

  const openApi = describeApi(ROUTES, parts.version);
  app.get("/openapi.json", (_request, response) => response.json(openApi));
  app.get("/healthz", (_request, response) => response.json({ status: "alive" }));
  app.get("/readyz", async (_request, response) => {
    if (!(await queries.database.answers())) throw new RequestError("unavailable", "Neo4j does not answer.");
    if (phase() !== "serving") throw new RequestError("unavailable", `The service is ${phase()}.`);
    response.json({ status: "ready" });
  });
  app.get("/metrics", async (_request, response) => {
    const { contentType, text } = await metrics.render();
    response.type(contentType).send(text);
  });
  app.use(servePage);
  app.use(() => {
    throw new RequestError("not-found", "There is no such route. /openapi.json lists them.");
  });
  if (parts.disk) app.use(blameDisk(parts.disk));
  return app.use(sendProblem);
}

function handlerFor(
  route: Route,
  { tokens, phase, queries, ingest, jobs, limits, uploadBudget, uploadIdleMs, waitMs }: AppParts,
): RequestHandler {
  return (request, response) => {
    const may = authenticate(tokens, request.headers.authorization);
    const query = parseQuery(route.query, request);
    const project = query.project_id as ProjectId | undefined;
    response.locals.project = project;
    if (project !== undefined && !may(route.role, project)) {
      throw new RequestError("forbidden", `The token may not ${route.role} the project ${quote(project)}.`);
    }
    if (phase() === "starting")
      throw new RequestError("unavailable", "The service is waiting for Neo4j. Try again shortly.");
    return route.handle({
      queries,
      ingest,
      jobs,
      limits,
      uploadBudget,
      uploadIdleMs,
      waitMs,
      query,
      request,
      response,
      mayRead: (id) => may("read", id),
      clientGone: () => abortedOnLeaving(response),
    });
  };
}

function abortedOnLeaving(response: Response): AbortSignal {
  if (response.destroyed) return AbortSignal.abort();
  const controller = new AbortController();
  response.once("close", () => response.writableEnded || controller.abort());
  return controller.signal;
}

/** An empty parameter counts as absent, as it does when a form or a script fills in nothing. */
function parseQuery(schema: z.ZodObject, request: Request): Record<string, unknown> {
  const given = Object.fromEntries(Object.entries(request.query).filter(([, value]) => value !== ""));
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const errors = parsed.error.issues.map((issue) => {
    const path = issue.code === "unrecognized_keys" ? String(issue.keys[0]) : String(issue.path[0]);
    const value = given[path];
    let message = issue.message;
    if (issue.code === "unrecognized_keys")
      message = `It is unknown here. Known are: ${Object.keys(schema.shape).join(", ")}.`;
    else if (value === undefined) message = "It is required.";
    else if (Array.isArray(value)) message = "It is given more than once.";
    return { code: "bad-parameter", message: `The parameter ${quote(path)}: ${message}`, path };
  });
  throw new RequestError("bad-request", errors.map((error) => error.message).join(" "), { errors });
}

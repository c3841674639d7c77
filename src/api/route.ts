import type { Request, Response } from "express";
import * as z from "zod";
import type { Ingest } from "../ingest/ingest.ts";
import type { Jobs } from "../jobs/jobs.ts";
import type { Limits } from "../model/limits.ts";
import type { RequestErrorCode } from "../model/request-error.ts";
import type { Queries } from "../queries/questions.ts";
import { type ProjectId, projectIdSchema } from "../store/project-id.ts";
import type { Role } from "./tokens.ts";
import type { UploadBudget } from "./upload-budget.ts";

export const PREFIX = "/systems-model";

/** What routes work with. */
export interface Services {
  queries: Queries;
  ingest: Ingest;
  jobs: Jobs;
  limits: Limits;
  uploadBudget: UploadBudget;
  /** How long `wait=true` waits. */
  waitMs: number;
  uploadIdleMs: number;
}

export interface Call<Query> extends Services {
  query: Query;
  request: Request;
  response: Response;
  mayRead(project: ProjectId): boolean;
  /** A signal that aborts if the client leaves before it has its answer. */
  clientGone(): AbortSignal;
}

/** One table entry drives routing, input parsing, access checks and the OpenAPI document. */
export interface Route<Query extends z.ZodObject = z.ZodObject> {
  method: "get" | "post" | "delete";
  /** Below the prefix, with parameters in braces. */
  path: string;
  summary: string;
  /** Needed in the project that `project_id` names. */
  role: Role;
  query: Query;
  /** The optional headers that it reads, each with its description. */
  headers?: Record<string, string>;
  /** The request's body, as OpenAPI describes one. */
  body?: Record<string, unknown>;
  responses: Record<number, { description: string; schema: z.ZodType; otherTypes?: string[] }>;
  /** Beyond those that any route may give. */
  errors?: RequestErrorCode[];
  handle(call: Call<z.output<Query>>): Promise<void>;
}

export function defineRoute<Query extends z.ZodObject>(route: Route<Query>): Route {
  return route;
}

export const project_id = projectIdSchema.describe("The project: 1 to 64 letters, digits, `_` and `-`. Case matters.");

export function flag(description: string, byDefault = false) {
  return z.stringbool("Expected true or false.").default(byDefault).describe(description);
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER) {
  const message = `Expected a whole number from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : " up"}.`;
  return z
    .string()
    .regex(/^\d+$/, message)
    .transform(Number)
    .pipe(z.int(message).min(least, message).max(most, message));
}

/** The parameters that name a part. */
export const partQuery = {
  project_id,
  view_id: z.string().describe("A stable id, or a dotted path such as `Plant.left`."),
  revision: wholeNumber(1).optional().describe("A revision that is kept. By default the current one."),
};

/** A parameter of the route's path. */
export function pathParameter(request: Request, name: string): string {
  return String(request.params[name]);
}

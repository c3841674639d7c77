import { STATUS_CODES } from "node:http";
import * as z from "zod";
import type { RequestErrorCode } from "../model/request-error.ts";
import { PROBLEM_TYPE, problemDetailsSchema, STATUSES } from "./problems.ts";
import { PREFIX, type Route } from "./route.ts";

const COMMON_ERRORS: RequestErrorCode[] = ["bad-request", "unauthenticated", "forbidden", "not-found", "unavailable"];

export function jsonSchema(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { unrepresentable: "any" });
  return rest;
}

function parametersOf({ path, query, headers = {} }: Route): object[] {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const inQuery = Object.entries(query.shape as Record<string, z.ZodType>).map(([name, parameter]) => {
    const { description, ...schema } = jsonSchema(parameter);
    const required = !parameter.safeParse(undefined).success;
    // A parameter that is decoded into something of our own, such as a cursor, is text to the caller.
    return { name, in: "query", required, description, schema: { type: "string", ...schema } };
  });
  const inHeaders = Object.entries(headers).map(([name, description]) => ({
    name,
    in: "header",
    required: false,
    description,
    schema: { type: "string" },
  }));
  return [...inPath, ...inQuery, ...inHeaders];
}

function responsesOf(route: Route): Record<string, object> {
  const responses: Record<string, object> = {};
  for (const [status, { description, schema, otherTypes = [] }] of Object.entries(route.responses)) {
    const others = Object.fromEntries(otherTypes.map((type) => [type, { schema: { type: "string" } }]));
    responses[status] = { description, content: { "application/json": { schema: jsonSchema(schema) }, ...others } };
  }
  for (const code of [...COMMON_ERRORS, ...(route.errors ?? [])]) {
    const content = { [PROBLEM_TYPE]: { schema: { $ref: "#/components/schemas/Problem" } } };
    responses[STATUSES[code]] = { description: STATUS_CODES[STATUSES[code]], content };
  }
  return responses;
}

/** OpenAPI 3.1, from the schemas that parse requests and type responses. */
export function describeApi(routes: readonly Route[], version: string): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) {
    paths[PREFIX + route.path] = {
      ...paths[PREFIX + route.path],
      [route.method]: {
        summary: route.summary,
        description: `Needs the role \`${route.role}\` where the service has tokens.`,
        parameters: parametersOf(route),
        requestBody: route.body,
        responses: responsesOf(route),
      },
    };
  }
  return {
    openapi: "3.1.0",
    info: { title: "behavior-projector", version },
    security: [{ token: [] }, {}],
    paths,
    components: {
      schemas: { Problem: jsonSchema(problemDetailsSchema) },
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
    },
  };
}

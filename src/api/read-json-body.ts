import express from "express";
import type * as z from "zod";
import { formatPath, type Path } from "../model/diagnostic.ts";
import { RequestError } from "../model/request-error.ts";
import { jsonSchema } from "./openapi.ts";
import type { Call, Route } from "./route.ts";

const readJson = express.json({ type: () => true, limit: "1mb" });
const MOST_LISTED = 100;

export function jsonBody(schema: z.ZodType): Route["body"] {
  return { required: true, content: { "application/json": { schema: jsonSchema(schema) } } };
}

/** `shape` sketches the schema, for the message that refuses a body. */
export async function readJsonBody<Value>(
  { request, response }: Call<unknown>,
  schema: z.ZodType<Value>,
  shape: string,
): Promise<Value> {
  const failure = await new Promise<Error | undefined>((resolve) => readJson(request, response, resolve));
  if (failure) throw new RequestError("bad-request", `The body must be JSON of at most 1 MiB: ${failure.message}.`);
  const parsed = schema.safeParse(request.body);
  if (parsed.success) return parsed.data;
  const errors = parsed.error.issues
    .slice(0, MOST_LISTED)
    .map(({ message, path }) => ({ code: "invalid-value", message, path: formatPath(path as Path) }));
  const message = `The body is not ${shape}. At ${errors[0]?.path || "the top"}: ${errors[0]?.message}.`;
  throw new RequestError("bad-request", message, { errors });
}

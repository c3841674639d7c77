import { hash } from "node:crypto";
import * as z from "zod";
import { RequestError } from "../model/request-error.ts";
import { type ProjectId, projectIdSchema } from "../store/project-id.ts";

export type Role = "read" | "write";

interface Grant {
  role: Role;
  project: ProjectId | "*";
}

/** Grants by the hash of their token, so that the time of a look-up says nothing of any token. */
export type Tokens = ReadonlyMap<string, readonly Grant[]>;

const grantSchema = z.object({ role: z.enum(["read", "write"]), project: z.union([z.literal("*"), projectIdSchema]) });

/** `token:role:project` entries joined by commas. No message repeats any part of an entry. */
export const tokensSchema = z.string().transform((text, context): Tokens => {
  const tokens = new Map<string, Grant[]>();
  const entries = text.split(",").map((entry) => entry.trim());
  for (const [index, entry] of entries.entries()) {
    if (entry === "" && entries.some(Boolean)) continue;
    const [, token, role, project] = /^([!-~]+):([^:]*):([^:]*)$/.exec(entry) ?? [];
    const grant = grantSchema.safeParse({ role, project });
    if (token && grant.success) tokens.set(digest(token), [...(tokens.get(digest(token)) ?? []), grant.data]);
    else
      context.addIssue(
        `Entry ${index + 1} is not token:role:project, with the role read or write and a project id or *.`,
      );
  }
  return tokens;
});

function digest(token: string): string {
  return hash("sha256", token);
}

/** Says whether the caller has a role in a project. `write` includes `read`. */
export type Permissions = (role: Role, project: ProjectId) => boolean;

/** Without any tokens, everybody may do everything. */
export function authenticate(tokens: Tokens | undefined, authorization: string | undefined): Permissions {
  if (!tokens) return () => true;
  const token = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
  const grants = token === undefined ? undefined : tokens.get(digest(token));
  if (!grants) {
    throw new RequestError(
      "unauthenticated",
      token ? "The token is not known." : "Send a token as `Authorization: Bearer`.",
    );
  }
  return (role, project) =>
    grants.some(
      (grant) => (grant.project === "*" || grant.project === project) && (grant.role === "write" || role === "read"),
    );
}

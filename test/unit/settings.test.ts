import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readSettings, SETTINGS } from "../../src/service/settings.ts";
import { ROOT } from "../support/paths.ts";

it("takes a flag over the environment, and an empty value as unset", () => {
  expect(
    readSettings({ PORT: "1", HOST: "", NEO4J_URI: " ", LEASE_SECONDS: "3" }, { PORT: "2", LEASE_SECONDS: "" }),
  ).toMatchObject({
    PORT: 2,
    HOST: "127.0.0.1",
    LEASE_SECONDS: 3,
  });
});

it.each(["0.0.0.0", "::", "192.0.2.1", "projector.example"])(
  "refuses HOST=%s without tokens, unless told plainly",
  (HOST) => {
    expect(() => readSettings({ HOST })).toThrow(/API_TOKENS.*ALLOW_UNAUTHENTICATED_ACCESS/);
    expect(readSettings({ HOST, API_TOKENS: "t:read:*" }).HOST).toBe(HOST);
    expect(readSettings({ HOST, ALLOW_UNAUTHENTICATED_ACCESS: "true" }).HOST).toBe(HOST);
  },
);

it.each([
  ["API_TOKENS", "s3cret:admin:*"],
  ["API_TOKENS", "s3cret"],
  ["API_TOKENS", ","],
  ["NEO4J_URI", "bolt://neo4j:s3cret@localhost"],
  ["PORT", "s3cret"],
  ["CORS_ORIGINS", "s3cret"],
])("names a wrong %s and does not repeat its value", (name, value) => {
  expect(() => readSettings({ [name]: value })).toThrow(new RegExp(`^${name}: (?!.*s3cret)`));
});

it("has every setting in the manual", () => {
  const manual = readFileSync(join(ROOT, "docs/operations.md"), "utf8");
  expect(Object.keys(SETTINGS.shape).filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

import { z } from "zod";
import { bundleSchemas, list, type TypeDefinition } from "../model/bundle.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { Limits } from "../model/limits.ts";
import { conform } from "./conform.ts";
import { respellType } from "./tg-model/spellings.ts";

const schemas = new WeakMap<Limits, ReturnType<typeof bundleSchemas>>();

export function schemasFor(limits: Limits): ReturnType<typeof bundleSchemas> {
  let known = schemas.get(limits);
  if (!known) {
    const plain = bundleSchemas(limits);
    // Entry by entry: the code for a whole type is too long for V8 to optimize.
    const compiled = Object.entries(plain.type.shape).flatMap(([key, field]) =>
      field instanceof z.ZodDefault ? [[key, list(z.compile(field.unwrap().element))]] : [],
    );
    known = { ...plain, type: plain.type.extend(Object.fromEntries(compiled)) as unknown as typeof plain.type };
    schemas.set(limits, known);
  }
  return known;
}

/** Diagnostics' paths start at the type. */
export function readType(written: unknown, limits: Limits): { type: TypeDefinition; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  return { type: conform(schemasFor(limits).type, respellType(written, diagnostics), diagnostics), diagnostics };
}

import { z } from "zod";
import { bundleSchemaWith, nameSchema, type TypeDefinition, typeSchema } from "../../model/bundle.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import { fieldsFor } from "../../model/fields.ts";
import type { Limits } from "../../model/limits.ts";
import { valueReader } from "../read-value.ts";
import { respellType } from "../tg-model/spellings.ts";

function createReaders(limits: Limits) {
  return {
    readName: valueReader((strictness) => nameSchema(limits, fieldsFor(strictness))),
    /** The bundle with its types unread, so that those can be taken one by one. */
    readFrame: valueReader((strictness) => bundleSchemaWith(limits, fieldsFor(strictness), z.unknown().optional())),
    // Compiled entry by entry: the code for a whole type is too long for V8 to optimize.
    readDefinition: valueReader((strictness) =>
      typeSchema(limits, fieldsFor(strictness), strictness === "exact" ? z.compile : undefined),
    ),
  };
}

const readers = new WeakMap<Limits, ReturnType<typeof createReaders>>();

/** The readers of a bundle's pieces under these limits. */
export function readersFor(limits: Limits): ReturnType<typeof createReaders> {
  const known = readers.get(limits) ?? createReaders(limits);
  readers.set(limits, known);
  return known;
}

/** Reads a type as a bundle or tg-model spells it. The diagnostics' paths start at the type. */
export function readType(written: unknown, limits: Limits, diagnostics: Diagnostic[]): TypeDefinition {
  return readersFor(limits).readDefinition(respellType(written, diagnostics), diagnostics);
}

import * as z from "zod";
import { bundleSchemaWith, nameSchema, type TypeDefinition, typeSchema } from "../../model/bundle.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import { fieldsFor } from "../../model/fields.ts";
import type { Limits } from "../../model/limits.ts";
import { type ReadValue, valueReader } from "../read-value.ts";
import { respellType } from "../tg-model/spellings.ts";

function createReaders(limits: Limits) {
  return {
    readName: valueReader((strictness) => nameSchema(limits, fieldsFor(strictness))),
    /** The bundle with its types unread, so that those can be taken one by one. */
    readFrame: valueReader((strictness) => bundleSchemaWith(limits, fieldsFor(strictness), z.unknown().optional())),
    readDefinition: definitionReader(limits),
  };
}

/** Compiling the schema takes about as long as reading this many declarations without. */
const ENTRIES_WORTH_COMPILING = 3000;

function definitionReader(limits: Limits): ReadValue<TypeDefinition> {
  const plain = valueReader((strictness) => typeSchema(limits, fieldsFor(strictness)));
  // Compiled entry by entry: the code for a whole type is too long for V8 to optimize.
  const compiled = valueReader((strictness) =>
    typeSchema(limits, fieldsFor(strictness), strictness === "exact" ? z.compile : undefined),
  );
  let entries = 0;
  return (written, diagnostics) => {
    for (const list of Object.values(written ?? {})) entries += Array.isArray(list) ? list.length : 1;
    return (entries < ENTRIES_WORTH_COMPILING ? plain : compiled)(written, diagnostics);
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

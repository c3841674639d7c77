import type { ListedDiagnostic, SourcePlace } from "../model/diagnostic.ts";

/** What a script can tell from the exit code. */
export const EXIT = {
  /** The model has errors, its job did not succeed, or what was asked for does not exist. */
  model: 1,
  /** The command line, a setting, a token or the machine is wrong. */
  usage: 2,
  /** The service could not be reached or is overloaded. Trying again may work. */
  unavailable: 3,
} as const;

/** Ends the command with a message and an exit code. */
export class CommandFailure extends Error {
  readonly exitCode: number;

  constructor(reason: keyof typeof EXIT, message: string) {
    super(message);
    this.exitCode = EXIT[reason];
  }
}

export type ReadingError = ListedDiagnostic & SourcePlace;

/** The model has errors, which have been told on standard error. */
export class UnreadableModel extends CommandFailure {
  readonly errors: readonly ReadingError[];

  constructor(errors: readonly ReadingError[], message = "") {
    super("model", message);
    this.errors = errors;
  }
}

/** Code was run, and the module or the root that the target names does not exist. */
export class MissingModel extends UnreadableModel {}

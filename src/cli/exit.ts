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

/** The machine or the settings keep the service from starting. The message says what to do. */
export class SetupError extends Error {}

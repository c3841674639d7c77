/** It stands apart from the settings, so that a command which calls the service need not load those. */
export const DEFAULT_PORT = 3000;

// The names of what can be asked for. They stand apart, so that the command line can list them and load nothing else.

export const TABLE_KINDS = ["transitions", "matrix", "items", "requirements", "variables", "faults"] as const;
export type TableKind = (typeof TABLE_KINDS)[number];

export const TABLE_TYPES = { csv: "text/csv", markdown: "text/markdown", json: "application/json" } as const;
export type TableFormat = keyof typeof TABLE_TYPES;
export const TABLE_FORMATS = Object.keys(TABLE_TYPES) as TableFormat[];

export const CHECK_FORMATS = ["text", "json", "sarif", "junit", "github"] as const;
export type CheckFormat = (typeof CHECK_FORMATS)[number];

export const DIFF_TYPES = { text: "text/plain", markdown: "text/markdown", json: "application/json" } as const;
export type DiffFormat = keyof typeof DIFF_TYPES;
export const DIFF_FORMATS = Object.keys(DIFF_TYPES) as DiffFormat[];

export const TESTS_FORMATS = ["json", "pytest", "text"] as const;
export type TestsFormat = (typeof TESTS_FORMATS)[number];

/** How many pictures a report lays out unless it is told otherwise. */
export const DEFAULT_REPORT_PICTURES = 300;

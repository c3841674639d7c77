/** What a written module may import from XState. */
export const IMPORTS = [
  "and",
  "assign",
  "cancel",
  "enqueueActions",
  "not",
  "or",
  "raise",
  "sendTo",
  "setup",
  "stateIn",
];

/** Code that a module holds as it is. JSON holds the description instead. */
export class Source {
  readonly text: string;
  readonly #description: unknown;

  constructor(text: string, description: unknown) {
    this.text = text;
    this.#description = description;
  }

  toJSON(): unknown {
    return this.#description;
  }
}

/** An ES module that exports the machine as `machine`. */
export function printModule(config: object, named: Record<string, ReadonlyMap<string, unknown>>): string {
  const implementations = Object.fromEntries(
    Object.entries(named).flatMap(([key, list]) => (list.size > 0 ? [[key, Object.fromEntries(list)]] : [])),
  );
  const machine = `setup(${print(implementations, "")}).createMachine(${print(config, "")})`;
  const imports = IMPORTS.filter((name) => machine.includes(`${name}(`));
  return `import { ${imports.join(", ")} } from "xstate";\n\nexport const machine = ${machine};\n`;
}

function print(value: unknown, indent: string): string {
  if (value instanceof Source) return value.text.replaceAll("\n", `\n${indent}`);
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const members = Array.isArray(value)
    ? value.map((each) => print(each, inner))
    : Object.entries(value).flatMap(([key, each]) =>
        each === undefined ? [] : `${printKey(key)}: ${print(each, inner)}`,
      );
  const lines = members.map((member) => `\n${inner}${member},`).join("");
  const inside = lines && `${lines}\n${indent}`;
  return Array.isArray(value) ? `[${inside}]` : `{${inside}}`;
}

function printKey(key: string): string {
  // Without brackets, this one would set the object's prototype.
  if (key === "__proto__") return `["${key}"]`;
  return /^[A-Za-z_]\w*$/.test(key) ? key : JSON.stringify(key);
}

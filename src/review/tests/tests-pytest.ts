import type { Emission } from "../../model/bundle.ts";
import { sendsIn, statementsIn } from "../../model/code/tree.ts";
import { RequestError } from "../../model/request-error.ts";
import type { Happening } from "../../system/running/happening.ts";
import { hasMachine, pathUnder, type SystemPart } from "../../system/system-part.ts";
import type { DerivedTests } from "./derive-tests.ts";
import { describeCoverage } from "./describe-tests.ts";
import { PYTEST_DRIVER, PYTEST_IMPORTS } from "./pytest-driver.ts";

/** Python reads JSON's strings as JSON does. Signs that an editor would hide or take for a line's end are spelled out. */
function literal(text: string): string {
  const spelled = (sign: string): string => `\\U${(sign.codePointAt(0) ?? 0).toString(16).padStart(8, "0")}`;
  return JSON.stringify(text).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, spelled);
}

function comment(text: string): string {
  // Python takes `coding:` for an encoding only in the first two lines, which hold no text of the user's.
  return `# ${text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, " ")}`;
}

function pair(first: string, second: string): string {
  return `(${literal(first)}, ${literal(second)})`;
}

/** By the port that sends, or by the part that is offered the event directly. */
function sendOf(sender: SystemPart, { part = [], port = "", item_kind }: Emission): string {
  return pair(pathUnder(pathUnder(sender.path, part.join(".")), port), item_kind);
}

function expectation({ part, event, arrival, outcome, from, to, transitions }: Happening): string {
  const own = part as SystemPart;
  const transition = transitions[0]?.written;
  const effect = transition?.effects[0];
  const statements = (effect && own.machine.statements.get(effect)?.tree) ?? [];
  const written = statements.flatMap((statement) =>
    sendsIn([statement]).map((send) => ({ ...send, item_kind: send.kind, maybe: send !== statement })),
  );
  const emits = [...written, ...(effect?.action?.emits ?? [])];
  const unknown_sends = statementsIn(statements).find(({ op }) => op === "opaque") ?? effect?.action?.unknown_sends;
  const sends = (areMaybe: boolean): string =>
    emits.flatMap((each) => (Boolean(each.maybe) === areMaybe ? sendOf(own, each) : [])).join(", ");
  const route =
    arrival?.sourcePort &&
    pair(pathUnder(arrival.source.path, arrival.sourcePort), pathUnder(own.path, arrival.targetPort));
  const values = [
    literal(own.path),
    literal(from[0]?.name ?? ""),
    literal(event),
    transition && literal(to[0]?.name ?? ""),
    route && `by=${route}`,
    transition?.guard !== undefined && "guarded=True",
    effect && `effect=${literal(effect.name)}`,
    unknown_sends === undefined ? sends(false) && `sends=[${sends(false)}]` : "sends=None",
    unknown_sends === undefined && sends(true) && `may_send=[${sends(true)}]`,
  ];
  const method = { fired: "fires", guard_failed: "refuses", no_match: "ignores" }[outcome];
  return `    run.${method}(${values.filter(Boolean).join(", ")})`;
}

/** A file that takes the model through the runs in tg-model's own runtime. */
export function testsPytest(tests: DerivedTests, target?: string): string {
  const isOfTgModel = (part: SystemPart): boolean => !hasMachine(part) || part.type.semantics === "tg-model";
  if (!target?.includes(":") || !tests.model.system().parts.every(isOfTgModel))
    throw new RequestError(
      "bad-request",
      "pytest runs only a tg-model model, named as file.py:Root or package.module:Root. For any other, choose json.",
    );
  const functions = tests.runs.map(({ played }, index) => {
    const steps = played.flatMap(({ happened }) => happened.map(expectation).join("\n") || []);
    return `def test_run_${index + 1}(run: Run) -> None:\n${steps.join("\n\n")}`;
  });
  const head = [
    '"""Runs that fire every transition that can fire, written by `behavior-projector tests --format pytest`.\n\nWrite the file again after a change of the model that is meant.\n"""',
    describeCoverage(tests).map(comment).join("\n"),
    PYTEST_IMPORTS,
    `MODEL = ${literal(target)}`,
  ];
  return `${[head.join("\n\n"), PYTEST_DRIVER, ...functions].join("\n\n\n")}\n`;
}

import { printable, printableLine } from "../../model/printable.ts";
import { type CheckResult, describePlace } from "./check-model.ts";
import { ruleTeller, runTeller, summarizeCheck } from "./check-text.ts";
import { countProblems, listProblems, type Problem, worstFirst } from "./list-problems.ts";

/** Of each step, GitHub shows ten annotations of each level. One notice is kept free, to count the rest. */
const MOST_SHOWN = { error: 10, warning: 10, note: 9 };
const COMMANDS = { error: "error", warning: "warning", note: "notice" };

const escaped = (text: string, signs: RegExp): string => text.replace(signs, (sign) => encodeURIComponent(sign));

function command(name: string, properties: Record<string, string | number | undefined>, message: string): string {
  const listed = Object.entries(properties).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}=${escaped(printableLine(String(value)), /[%:,]/g)}`,
  );
  return `::${name} ${listed.join(",")}::${escaped(printable(message), /[%\r\n]/g)}`;
}

/** GitHub's workflow commands for the worst problems, and plain lines of the log for the others. */
export function githubAnnotations(problems: readonly Problem[], detailsOf = (_: Problem): string[] => []): string {
  const left = { ...MOST_SHOWN };
  const rest: Problem[] = [];
  const lines = worstFirst(problems).map((problem) => {
    const { severity, code, message, file, line, column } = problem;
    if (left[severity]-- <= 0) {
      rest.push(problem);
      return printableLine([describePlace(problem), severity, `${message} (${code})`].filter(Boolean).join(": "));
    }
    const text = [problem.finding ? printableLine(message) : message, ...detailsOf(problem).map(printableLine)];
    return command(COMMANDS[severity], { file, line, col: column, title: code }, text.join("\n"));
  });
  if (rest.length > 0)
    lines.push(command("notice", { title: "More findings" }, `Only this step's log lists ${countProblems(rest)}.`));
  return lines.map((line) => `${line}\n`).join("");
}

export function checkGithub(result: CheckResult): string {
  const runOf = runTeller(result);
  const ruleOf = ruleTeller(result);
  const detailsOf = ({ finding }: Problem): string[] => (finding ? [...runOf(finding), ...ruleOf(finding)] : []);
  const summary = printableLine(`${result.model.name}: ${summarizeCheck(result)}`);
  return `${githubAnnotations(listProblems(result), detailsOf)}${summary}\n`;
}

import * as z from "zod";
import { readCondition } from "../../model/code/bind-code.ts";
import type { Expression } from "../../model/code/tree.ts";
import { type Diagnostic, listDiagnostics, quote } from "../../model/diagnostic.ts";
import { RequestError } from "../../model/request-error.ts";
import type { PartOutline } from "../../records/outline.ts";
import type { TypedTree } from "../../views/part-tree.ts";
import { closedScope, isSetFromAbove } from "../closed-scope.ts";
import type { Cone } from "../cones/cone.ts";
import { coneOfQuestion } from "../cones/idle-timers.ts";
import { Player } from "../running/player.ts";
import { readRun } from "../running/read-run.ts";
import { type RunStep, runStepSchema } from "../running/run.ts";
import { isFollowedByTurns } from "../running/timer-slots.ts";
import type { System } from "../system.ts";
import { buildSystem } from "../system.ts";
import { quotePart, type SystemPart } from "../system-part.ts";
import { describeTimer } from "../timers.ts";
import { decide } from "./decide.ts";
import { Explorer } from "./explorer.ts";
import type { Decision } from "./find-goal.ts";
import type { ExploreLimits } from "./limits.ts";

export const reachRequestSchema = z.strictObject({
  condition: z.string(),
  whole: z.boolean().nullish().describe("Run the part with all that exchange items with it, as its findings do."),
  after: z
    .array(runStepSchema)
    .nullish()
    .describe("Search from the end of this run. The answer's `steps` go on from there."),
  max_configurations: z.int().min(1).nullish(),
});
export type ReachRequest = z.infer<typeof reachRequestSchema>;

const ANSWERS = { found: "reachable", none: "unreachable", unknown: "unknown" } as const;

export const reachAnswerSchema = z.object({
  answer: z.enum(Object.values(ANSWERS)),
  /** A shortest run that leads there. With `unknown`, one that might. */
  steps: z.array(runStepSchema),
  steps_view_id: z
    .string()
    .optional()
    .describe("With `whole`: the part at which the paths in `steps` and `after` start."),
  configurations: z.number(),
  /** That count in digits, where it is too large for a number to hold exactly. */
  exact_configurations: z.string().optional(),
  /** Why the answer is unknown, or what a run that was found may have left out. */
  caveats: z.array(z.string()).optional(),
});
export type ReachAnswer = z.infer<typeof reachAnswerSchema>;

/**
 * Whether some run of `top` and the parts below it leads to a configuration in which the condition holds. The model must
 * have the types of the closed scope around `top`. A request can only lower the limits.
 */
export function reach(model: TypedTree, top: PartOutline, request: ReachRequest, limits: ExploreLimits): ReachAnswer {
  const { whole, after } = request;
  const most = Math.min(limits.configurations, request.max_configurations ?? limits.configurations);
  function search(system: System, steps?: RunStep[] | null): Decision {
    const own = system.parts.find(({ id }) => id === top.id) as SystemPart;
    const starts = whole ? [own, system.parts[0] as SystemPart] : [own];
    const asked = { ...readAtFirst(starts, request.condition), subject: "The condition", at: [] };
    const player = steps ? playerAfter(system, steps) : undefined;
    const explorer = new Explorer(system, { ...limits, configurations: most }, player?.runner);
    const caveats = player ? timersUnderWay(player, coneOfQuestion(explorer.influence, asked)) : [];
    if (caveats.length > 0) return { answer: "unknown", states: [], configurations: 0n, caveats };
    return explorer.refining(() => decide(explorer, "condition", asked));
  }

  const scope = closedScope(model.tree, top);
  const searched = whole ? scope : top;
  const system = buildSystem(model, searched);
  const { answer, steps = [], configurations: count, caveats } = search(system, after);
  const counted = {
    configurations: Math.min(Number(count), Number.MAX_VALUE),
    ...(count > Number.MAX_SAFE_INTEGER && { exact_configurations: String(count) }),
  };
  const isOpen = searched !== scope && (system.inputs.canBeInterrupted || isSetFromAbove(model.tree, top));
  if (answer === "none" && isOpen) {
    // The steps that were taken in this part alone need not be a run of the parts around it.
    const wider = after ? undefined : search(buildSystem(model, scope));
    const caveat = `Parts outside can set its variables, or answer an item within a step, which a run of this part cannot show. Ask ${quote(model.tree.pathOf(scope))}.`;
    if (wider?.answer !== "none")
      return { answer: "unknown", steps, ...counted, caveats: [caveat, ...(wider?.caveats ?? [])] };
  }
  return {
    answer: ANSWERS[answer],
    steps,
    ...(whole && { steps_view_id: scope.id }),
    ...counted,
    ...(caveats.length > 0 && { caveats }),
  };
}

/** The condition, at the first of these parts where it has a meaning. Otherwise the fault of the reading that came furthest. */
function readAtFirst(parts: readonly SystemPart[], text: string): { part: SystemPart; condition: Expression } {
  const readings = parts.map((part) => {
    const faults: Diagnostic[] = [];
    const condition = readCondition(part, text, ["condition"], faults);
    return { part, condition, faults, end: faults[0] ? (faults[0].within?.offset ?? 0) : text.length + 1 };
  });
  const { part, condition, faults } = readings.reduce((best, each) => (each.end > best.end ? each : best));
  if (faults[0]) throw new RequestError("bad-request", faults[0].message, { errors: listDiagnostics(faults) });
  return { part, condition };
}

function playerAfter(system: System, steps: RunStep[]): Player {
  const run = readRun(system, { steps });
  const player = new Player(system);
  player.start(run.atStart, run.from);
  for (const step of run.steps) player.take(step);
  return player;
}

/** A search begins with all clocks at zero, and with no item on its way. */
function timersUnderWay({ agenda, now }: Player, { timers }: Cone): string[] {
  const sentences = [...agenda.pending].flatMap(({ clock, since }) => {
    const timer = timers.find((each) => each === clock);
    return timer && (since < now || isFollowedByTurns(timer))
      ? `A search cannot begin while the timer ${quote(describeTimer(timer))} of ${quotePart(timer.part)} is under way. Ask from the start, or from a step at which it does not run.`
      : [];
  });
  return [...new Set(sentences)];
}

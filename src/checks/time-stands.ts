import { quote } from "../model/diagnostic.ts";
import { stateId } from "../model/local-ids.ts";
import { afterSteps } from "../system/running/run.ts";
import type { Space } from "../system/search/space.ts";
import { endingInWait } from "../system/search/tell-run.ts";
import { firstStandstill } from "../system/search/timed-traps.ts";
import { quotePart } from "../system/system-part.ts";
import type { Timer } from "../system/timers.ts";
import { type SystemFinding, unlessReal } from "./system-finding.ts";

/** Timers that fire for ever while no time passes. A wait never ends there, so it counts as a step that does not. */
export function timeStands(space: Space): SystemFinding[] {
  const { search, timed, cone } = space;
  const index = space.hasGaps ? undefined : firstStandstill(space);
  if (index === undefined || !timed) return [];
  const running = timed.timingAt(search.select(index)).clocks.map((clock) => cone.timers[clock]);
  const { part, event, state } = running.find((timer) => timer?.high === 0) as Timer;
  const run = endingInWait(space.runTo(search.select(index)), 0);
  const first = `${quotePart(part)} ${state ? `is in ${quote(state.name)}` : `sends ${quote(event)}`}`;
  const finding: SystemFinding = {
    code: "endless-cascade",
    severity: "error",
    part,
    name: state?.name ?? event,
    view: "state",
    halfId: state?.node && stateId(state.node),
    message: `Time stands still ${afterSteps(run.steps)}: ${first}, and from there on timers fire for ever without a delay. Give one of them a delay.`,
    steps: run.steps,
    loop_from: run.loopFrom,
  };
  return [unlessReal(finding, search.isReal(index), space, run)];
}

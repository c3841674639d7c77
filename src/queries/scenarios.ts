import type { SequenceViewData } from "../records/views.ts";
import type { Run } from "../system/running/run.ts";
import { type OwnedScenario, scenariosIn } from "../system/scenarios/list-scenarios.ts";
import { shapeSequenceView } from "../system/sequence-view.ts";
import { storyOfRun, storyOfScenario } from "../system/stories.ts";
import { buildSystem } from "../system/system.ts";
import type { Found } from "../views/find-part.ts";
import type { OpenModel } from "./open-model.ts";
import { loadSystemModel, openSystem } from "./open-system.ts";

/** The scenarios of a part and of all below it. */
export async function scenariosOf(found: Found<OpenModel>): Promise<OwnedScenario[]> {
  const model = await loadSystemModel(found);
  return scenariosIn(model, buildSystem(model, found.part));
}

/** Of the scenario with this name, or of this run. */
export async function sequenceViewOf(found: Found<OpenModel>, subject: string | Run): Promise<SequenceViewData> {
  const story =
    typeof subject === "string"
      ? storyOfScenario(await scenariosOf(found), subject)
      : storyOfRun(await openSystem(found), subject);
  return shapeSequenceView(found.part, { model: found.model.name, revision: found.model.revision }, story);
}

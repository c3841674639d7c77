import type { SequenceViewData } from "../records/views.ts";
import type { Found } from "../views/find-part.ts";
import type { OpenedModel } from "./opened-model.ts";
import type { Run } from "./running/run.ts";
import { type OwnedScenario, scenariosIn } from "./scenarios/list-scenarios.ts";
import { shapeSequenceView } from "./sequence-view.ts";
import { storyOfRun, storyOfScenario } from "./stories.ts";

/** The scenarios of a part and of all below it. */
export function scenariosOf({ model, part }: Found<OpenedModel>): OwnedScenario[] {
  return scenariosIn(model, model.system(part));
}

/** Of the scenario with this name, or of this run. */
export function sequenceViewOf(found: Found<OpenedModel>, subject: string | Run): SequenceViewData {
  const { model, part } = found;
  const story =
    typeof subject === "string"
      ? storyOfScenario(scenariosOf(found), subject)
      : storyOfRun(model.system(part), subject);
  return shapeSequenceView(part, { model: model.name, revision: model.revision }, story);
}

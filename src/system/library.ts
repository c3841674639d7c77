import { required } from "../model/collections.ts";
import { quote } from "../model/diagnostic.ts";
import { RequestError } from "../model/request-error.ts";
import type { Outline } from "../records/outline.ts";
import type { SequenceViewData } from "../records/views.ts";
import { findPart, suggestPath } from "../views/find-part.ts";
import { buildPartTree } from "../views/part-tree.ts";
import { type Run, runSchema } from "./running/run.ts";
import { type Simulation, type SimulationRequest, simulate, simulationRequestSchema } from "./running/simulate.ts";
import { type ScenarioVerdict, scenariosIn, verdictOn } from "./scenarios/list-scenarios.ts";
import { DEFAULT_EXPLORE_LIMITS, type ExploreLimits } from "./search/limits.ts";
import { type ReachAnswer, type ReachRequest, reach } from "./search/reach.ts";
import { shapeSequenceView } from "./sequence-view.ts";
import { storyOfRun, storyOfScenario } from "./stories.ts";
import { buildSystem, type System } from "./system.ts";
import type { SystemModel } from "./wiring.ts";

// The library's way to run a model that `prepareModel` has read. Each function gives what its route answers.

export interface RunnableModel extends Pick<SystemModel, "typeOf"> {
  name: string;
  outline: Outline;
}

export interface RunOptions {
  /** The id or path of the part to run, with all below it. By default, the root. */
  viewId?: string;
}

function open(
  { name, outline, typeOf }: RunnableModel,
  { viewId = outline.parts[0].id }: RunOptions,
): [SystemModel, System] {
  const tree = buildPartTree(outline);
  const found = findPart([{ name, tree }], viewId);
  if (!found || found.actionId !== undefined)
    throw new RequestError("not-found", `The model has no part ${quote(viewId)}.${suggestPath(tree, viewId)}`);
  const model = { tree, typeOf };
  return [model, buildSystem(model, found.part)];
}

export function simulateModel(model: RunnableModel, run: SimulationRequest, options: RunOptions = {}): Simulation {
  return simulate(open(model, options)[1], simulationRequestSchema.parse(run));
}

export function reachInModel(
  model: RunnableModel,
  request: ReachRequest,
  options: RunOptions & Partial<ExploreLimits> = {},
): ReachAnswer {
  const [opened, { top }] = open(model, options);
  return reach(opened, required(opened.tree, top.id), request, { ...DEFAULT_EXPLORE_LIMITS, ...options });
}

export function checkScenarios(model: RunnableModel, options: RunOptions = {}): ScenarioVerdict[] {
  return scenariosIn(...open(model, options)).map(verdictOn);
}

/** Of the scenario with this name, or of this run. */
export function sequenceView(model: RunnableModel, subject: string | Run, options: RunOptions = {}): SequenceViewData {
  const [opened, system] = open(model, options);
  const story =
    typeof subject === "string"
      ? storyOfScenario(scenariosIn(opened, system), subject)
      : storyOfRun(system, runSchema.parse(subject));
  return shapeSequenceView(system.top, { model: model.name, revision: null }, story);
}

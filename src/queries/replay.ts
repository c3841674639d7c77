import { required } from "../model/collections.ts";
import { type Replay, type ReplayRequest, replay } from "../statechart/replay.ts";
import type { Found } from "../views/find-part.ts";
import type { OpenModel } from "./open-model.ts";

export async function replayPart({ model, part }: Found<OpenModel>, request: ReplayRequest): Promise<Replay> {
  return replay(required(await model.loadTypes([part.type_hash]), part.type_hash), request);
}

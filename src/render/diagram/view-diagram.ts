import type { View } from "../../records/views.ts";
import { provenanceNotes } from "../notation.ts";
import { actionDiagram } from "./action-diagram.ts";
import type { Diagram } from "./diagram.ts";
import { stateDiagram } from "./state-diagram.ts";
import { systemDiagram } from "./system-diagram.ts";

export function diagramOf(view: View): Diagram {
  const diagram = "states" in view ? stateDiagram(view) : "actions" in view ? actionDiagram(view) : systemDiagram(view);
  return { ...diagram, notes: [...provenanceNotes(view), ...diagram.notes] };
}

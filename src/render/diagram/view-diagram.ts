import type { View } from "../../records/views.ts";
import { provenanceNotes } from "../notation.ts";
import { actionDiagram } from "./action-diagram.ts";
import { AUTO, chooseFolds, isSmall } from "./choose-folds.ts";
import type { Diagram } from "./diagram.ts";
import { foldNodes } from "./fold-nodes.ts";
import type { PartFraming } from "./framing.ts";
import { nearNode } from "./near-node.ts";
import { NodeTree } from "./node-tree.ts";
import { nestPartBoxes } from "./part-boxes.ts";
import { stateDiagram } from "./state-diagram.ts";
import { systemDiagram } from "./system-diagram.ts";

export function diagramOf(view: View, framing?: PartFraming): Diagram {
  const diagram = "states" in view ? stateDiagram(view) : "actions" in view ? actionDiagram(view) : systemDiagram(view);
  const whole = { ...diagram, notes: [...provenanceNotes(view), ...diagram.notes] };
  return framing ? framed(whole, framing, "states" in view ? "state" : "actions" in view ? "action" : "part") : whole;
}

function framed(whole: Diagram, framing: PartFraming, noun: string): Diagram {
  const { fold = [], unfold = [], near, reach, parts } = framing;
  const isPlain = !near && unfold.length === 0 && fold.every((text) => text === AUTO) && isSmall(whole.nodes);
  if (isPlain) return whole;
  const nested = parts ? { ...whole, nodes: nestPartBoxes(whole.nodes, parts) } : whole;
  const diagram = near ? nearNode(nested, near, reach) : nested;
  const tree = new NodeTree(diagram);
  const opened = near ? [...unfold, near] : unfold;
  return foldNodes(diagram, tree, chooseFolds(diagram, tree, { fold, unfold: opened }), noun);
}

// Draws the `layout` of a view with React Flow 13. A style sheet can give each `shape` its look.

import { BaseEdge, EdgeLabelRenderer, Handle, ReactFlow } from "@xyflow/react";

const Label = ({ label, from = { x: 0, y: 0 } }) => label && (
  <div style={{ position: "absolute", left: label.x - from.x, top: label.y - from.y, width: label.width,
                textAlign: label.align, whiteSpace: "pre", fontFamily: "Arial", lineHeight: 1.25 }}>
    {label.lines.map(({ text, size }, index) => <div key={index} style={{ fontSize: size }}>{text}</div>)}
  </div>
);
const Box = ({ data }) => (
  <div className={data.shape} style={{ height: "100%", outline: "1px solid", borderRadius: 9 }}>
    <Label label={data.label} from={data} /> <Label label={data.details} from={data} />
    <Handle type="source" style={{ opacity: 0 }} /> <Handle type="target" style={{ opacity: 0 }} />
  </div>
);
const Route = ({ data, markerEnd }) => (
  <>
    <BaseEdge path={`M${data.points.map(({ x, y }) => `${x} ${y}`).join("L")}`} markerEnd={markerEnd} />
    <EdgeLabelRenderer><Label label={data.label} /></EdgeLabelRenderer>
  </>
);
const types = { nodeTypes: { box: Box }, edgeTypes: { route: Route } };

export const Picture = ({ layout: { nodes, edges } }) => (
  <ReactFlow {...types}
    nodes={nodes.map(({ id, width, height, ...data }) => ({ id, width, height, data, type: "box", position: data }))}
    edges={edges.map(({ id, source, target, ...data }) => ({ id, source, target, data, type: "route",
                                                             markerEnd: { type: "arrowclosed" } }))} />
);

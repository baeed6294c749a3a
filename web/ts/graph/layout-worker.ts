// Lays a graph out, off the main thread. It is loaded when the first graph is drawn.

import dagre from "@dagrejs/dagre";

import type { Layout, Point, Problem, Size } from "./layout";

addEventListener("message", ({ data }: MessageEvent<Problem>) => {
  postMessage(layOut(data));
});

function layOut(problem: Problem): Layout {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  // dagre writes its results into these objects.
  const whole = { nodesep: 24, ranksep: 36, marginx: 12, marginy: 12, width: 0, height: 0 };
  const nodes = problem.nodes.map((size): Point & Size => ({ ...size, x: 0, y: 0 }));
  const edges = problem.edges.map((edge) => ({ ...edge, x: 0, y: 0, points: [] as Point[] }));
  graph.setGraph(whole);
  nodes.forEach((node, index) => graph.setNode(String(index), node));
  edges.forEach((edge, index) =>
    graph.setEdge(String(edge.from), String(edge.to), edge, String(index)),
  );
  dagre.layout(graph);
  return {
    width: whole.width,
    height: whole.height,
    nodes,
    edges: edges.map(({ points, x, y }) => ({ points, label: { x, y } })),
  };
}

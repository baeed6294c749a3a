// A graph as SVG. Labels go in as text nodes. The colours here are those of a saved file; on the
// page, www/styles/graph.css overrides them.

import type { Graph, Layout, Point, Problem } from "./layout";

const CHARACTER = 7.3;
const LINE = 16;
const PADDING = 7;
const MAX_LINES = 40;
const MAX_LINE_LENGTH = 72;

export function measure(graph: Graph): Problem {
  const size = (lines: string[], padding: number) => ({
    width: lines.reduce((most, line) => Math.max(most, line.length), 0) * CHARACTER + 2 * padding,
    height: lines.length * LINE + 2 * padding,
  });
  return {
    nodes: graph.nodes.map(({ label }) => size(linesOf(label), PADDING)),
    edges: graph.edges.map(({ from, to, label }) => ({ from, to, ...size(linesOf(label), 0) })),
  };
}

export function draw(graph: Graph, layout: Layout, onNode: (index: number) => void): SVGElement {
  const root = svg("svg", { "font-family": "monospace", "font-size": 12, role: "group" });
  root.ariaLabel = graph.title;
  const arrow = { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, orient: "auto" };
  const head = svg("path", { d: "M0 0 8 4 0 8z", fill: "#555", class: "head" });
  root.append(svg("marker", { ...arrow, markerWidth: 7, markerHeight: 7 }, head));
  // The view moves and scales this one group.
  const scene = root.appendChild(svg("g", {}));

  layout.edges.forEach(({ points, label }, index) => {
    const look = { fill: "none", stroke: "#555", "marker-end": "url(#arrow)", class: "edge" };
    scene.append(svg("path", { d: curveThrough(points), ...look }));
    const [text] = linesOf(graph.edges[index]?.label ?? "");
    if (text)
      scene.append(svg("text", { x: label.x, y: label.y + 4, "text-anchor": "middle" }, text));
  });

  layout.nodes.forEach(({ x, y, width, height }, index) => {
    const [left, top] = [x - width / 2, y - height / 2];
    const lines = linesOf(graph.nodes[index]?.label ?? "");
    const texts = lines.map((line, row) => {
      const indent = line.length - line.trimStart().length;
      const at = { x: left + PADDING + indent * CHARACTER, y: top + PADDING + (row + 0.75) * LINE };
      return svg("text", { ...at, "font-weight": row === 0 ? 700 : 400 }, line.trimStart());
    });
    const box = svg("rect", {
      x: left,
      y: top,
      width,
      height,
      rx: 4,
      fill: "#fff",
      stroke: "#555",
    });
    const node = svg("g", { class: "node", role: "button", tabindex: 0 }, box, ...texts);
    node.ariaLabel = lines[0] ?? "";
    node.onclick = () => {
      onNode(index);
    };
    node.onkeydown = ({ key }) => {
      if (key === "Enter" || key === " ") onNode(index);
    };
    scene.append(node);
  });
  return root;
}

/** With long blocks and lines cut short, for a screen. */
export function abridged(graph: Graph): Graph {
  const shorten = <Part extends { label: string }>(part: Part): Part => {
    const lines = linesOf(part.label);
    const hidden = lines.length - MAX_LINES;
    if (hidden > 1) lines.splice(MAX_LINES - 2, hidden, `  … ${String(hidden)} more lines`);
    const cut = (it: string) =>
      it.length > MAX_LINE_LENGTH ? `${it.slice(0, MAX_LINE_LENGTH - 1)}…` : it;
    return { ...part, label: lines.map(cut).join("\n") };
  };
  return { ...graph, nodes: graph.nodes.map(shorten), edges: graph.edges.map(shorten) };
}

function linesOf(label: string): string[] {
  return label.split("\n").filter((line) => line !== "");
}

/** Rounds each corner, from the middle of one stretch to the middle of the next. */
function curveThrough(points: Point[]): string {
  const at = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const segment = (point: Point, index: number) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${at(point)}`;
    return `Q${at(point)} ${at({ x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 })}`;
  };
  return points.map(segment).join("");
}

function svg(
  tag: string,
  attributes: Record<string, string | number>,
  ...children: (Element | string)[]
): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

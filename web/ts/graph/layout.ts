// What the layout worker is sent, and what it answers.

/** `Graph` of core/engine/src/exhibit.rs. */
export interface Graph {
  title: string;
  nodes: { label: string; locations: { line: number }[] }[];
  edges: { from: number; to: number; label: string }[];
}

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Problem {
  nodes: Size[];
  edges: (Size & { from: number; to: number })[];
}

/** Each node and each label is placed by its centre. */
export interface Layout extends Size {
  nodes: (Point & Size)[];
  edges: { points: Point[]; label: Point }[];
}

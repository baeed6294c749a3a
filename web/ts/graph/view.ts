// Shows a graph, with pan and zoom by pointer, wheel, buttons and keys.

import { abridged, draw, measure } from "./draw";
import type { Graph, Layout, Point, Problem } from "./layout";

const ZOOM_STEP = 1.25;
const KEY_STEP = 60;
/** A press that moves further is a drag, not a click. */
const DRAG_PIXELS = 4;
/** Text is unreadable at a smaller scale, so a larger graph opens at its top. */
const LEAST_FIRST_SCALE = 0.6;

export class GraphView {
  readonly element = Object.assign(document.createElement("div"), { className: "graph" });
  readonly #canvas = Object.assign(document.createElement("div"), { tabIndex: 0, role: "group" });
  #drawn?: { svg: SVGElement; layout: Layout };
  #shown = "";
  #onNode?: (index: number) => void;
  #graph?: Graph;
  readonly #layOut: (problem: Problem) => Promise<Layout>;
  #camera = { x: 0, y: 0, scale: 1 };

  constructor(layOut: (problem: Problem) => Promise<Layout>) {
    this.#layOut = layOut;
    this.#canvas.ariaLabel = "Graph";
    const controls = Object.assign(document.createElement("span"), { className: "choice" });
    for (const [key, textContent, ariaLabel] of [
      ["+", "+", "Zoom in"],
      ["-", "−", "Zoom out"],
      ["0", "Fit", "Fit the graph"],
    ] as const) {
      const button = Object.assign(document.createElement("button"), { textContent, ariaLabel });
      button.onclick = () => this.#obey(key);
      controls.append(button);
    }
    this.element.append(this.#canvas, controls);
    this.#canvas.onkeydown = (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.#obey(event.key))
        event.preventDefault();
    };
    this.#canvas.onwheel = (event) => {
      event.preventDefault();
      const { left, top } = this.#canvas.getBoundingClientRect();
      const factor = ZOOM_STEP ** -Math.max(-1, Math.min(1, event.deltaY / 100));
      this.#zoom(factor, { x: event.clientX - left, y: event.clientY - top });
    };
    this.#canvas.onpointerdown = (event) => {
      this.#drag(event);
    };
    this.#canvas.addEventListener("focusin", ({ target }) => {
      if (target instanceof SVGElement && target.matches(":focus-visible")) this.#reveal(target);
    });
  }

  show(graph: Graph, onNode: (index: number) => void): void {
    this.#onNode = onNode;
    const looks = JSON.stringify([graph.nodes.map((node) => node.label), graph.edges]);
    if (looks === this.#shown) return;
    [this.#shown, this.#graph] = [looks, graph];
    this.element.ariaBusy = "true";
    const short = abridged(graph);
    this.#layOut(measure(short)).then(
      (layout) => {
        if (this.#shown !== looks) return;
        const svg = draw(short, layout, (index) => this.#onNode?.(index));
        this.#present({ svg, layout }, svg);
        this.#fit(LEAST_FIRST_SCALE);
      },
      () => {
        if (this.#shown !== looks) return;
        this.#shown = "";
        this.#present(undefined, "The graph could not be laid out.");
      },
    );
  }

  /** The graph as a file, in which no block is cut short. */
  async toSvg(): Promise<string | undefined> {
    const graph = this.#graph;
    if (!graph || this.element.ariaBusy === "true") return undefined;
    const layout = await this.#layOut(measure(graph));
    const svg = draw(graph, layout, () => undefined);
    svg.setAttribute("viewBox", [0, 0, layout.width, layout.height].join(" "));
    svg.setAttribute("width", String(layout.width));
    return new XMLSerializer().serializeToString(svg);
  }

  #present(drawn: { svg: SVGElement; layout: Layout } | undefined, content: Element | string) {
    this.#drawn = drawn;
    this.#canvas.replaceChildren(content);
    this.element.ariaBusy = "false";
  }

  /** Whether the key means anything. */
  #obey(key: string): boolean {
    const centre = { x: this.#canvas.clientWidth / 2, y: this.#canvas.clientHeight / 2 };
    const x = { ArrowLeft: KEY_STEP, ArrowRight: -KEY_STEP }[key];
    const y = { ArrowUp: KEY_STEP, ArrowDown: -KEY_STEP }[key];
    const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[key];
    if (factor !== undefined) this.#zoom(factor, centre);
    else if (x !== undefined || y !== undefined) this.#pan(x ?? 0, y ?? 0);
    else if (key === "0") this.#fit(0);
    else return false;
    return true;
  }

  #drag(start: PointerEvent): void {
    let last = start;
    this.#canvas.onpointermove = (event) => {
      const distance = Math.hypot(event.x - start.x, event.y - start.y);
      if (event.buttons === 0) this.#canvas.onpointermove = null;
      else if (last !== start || distance > DRAG_PIXELS) {
        // Capturing also keeps the release from counting as a click on a node.
        this.#canvas.setPointerCapture(event.pointerId);
        this.#pan(event.x - last.x, event.y - last.y);
        last = event;
      }
    };
  }

  #reveal(node: Element): void {
    const [box, frame] = [node.getBoundingClientRect(), this.#canvas.getBoundingClientRect()];
    const isInside = box.left >= frame.left && box.right <= frame.right && box.top >= frame.top;
    if (isInside && box.bottom <= frame.bottom) return;
    this.#pan(frame.x + (frame.width - box.width) / 2 - box.x, frame.y + KEY_STEP - box.y);
  }

  #fit(leastScale: number): void {
    if (!this.#drawn) return;
    const { width, height, nodes } = this.#drawn.layout;
    const { clientWidth, clientHeight } = this.#canvas;
    const scale = Math.max(leastScale, Math.min(1, clientWidth / width, clientHeight / height));
    const middle = width * scale > clientWidth + 1 ? (nodes[0]?.x ?? 0) : width / 2;
    this.#camera = { x: clientWidth / 2 - middle * scale, y: 0, scale };
    this.#pan(0, 0);
  }

  #zoom(factor: number, about: Point): void {
    const { x, y, scale } = this.#camera;
    this.#camera.scale = Math.min(4, Math.max(0.02, scale * factor));
    const growth = this.#camera.scale / scale - 1;
    this.#pan((x - about.x) * growth, (y - about.y) * growth);
  }

  #pan(right: number, down: number): void {
    const { x, y, scale } = this.#camera;
    this.#camera = { x: x + right, y: y + down, scale };
    const matrix = [scale, 0, 0, scale, x + right, y + down].join(" ");
    this.#drawn?.svg.querySelector("g")?.setAttribute("transform", `matrix(${matrix})`);
  }
}

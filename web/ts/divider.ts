// <pane-divider pane="NAME">: dragged, or moved with the arrow keys, it resizes a pane. It sets
// --NAME on its parent to a share of that parent, and www/styles/layout.css does the rest.

const KEY_STEP = 2;
const LEAST = 6;
const MOST = 80;

class PaneDivider extends HTMLElement {
  /** The one divider that lies flat has its pane below it. The others have theirs on the left. */
  get #isFlat(): boolean {
    return this.getAttribute("pane") === "messages";
  }

  connectedCallback(): void {
    Object.assign(this, { role: "separator", tabIndex: 0 });
    this.ariaOrientation = this.#isFlat ? "horizontal" : "vertical";
    this.ariaValueNow = String(this.#share);
    this.onpointerdown = (event) => {
      event.preventDefault();
      this.setPointerCapture(event.pointerId);
    };
    this.onpointermove = (event) => {
      if (this.hasPointerCapture(event.pointerId)) this.#dragTo(event);
    };
    this.onkeydown = (event) => {
      const keys = this.#isFlat ? ["ArrowDown", "ArrowUp"] : ["ArrowLeft", "ArrowRight"];
      if (!keys.includes(event.key)) return;
      event.preventDefault();
      this.#share += event.key === keys[0] ? -KEY_STEP : KEY_STEP;
    };
  }

  #dragTo({ clientX, clientY }: PointerEvent): void {
    const whole = this.parentElement?.getBoundingClientRect();
    const pane = this.previousElementSibling?.getBoundingClientRect();
    if (!whole || !pane) return;
    this.#share = this.#isFlat
      ? (100 * (whole.bottom - clientY)) / whole.height
      : (100 * (clientX - pane.left)) / whole.width;
  }

  get #property(): string {
    return `--${this.getAttribute("pane") ?? ""}`;
  }

  get #share(): number {
    return parseFloat(getComputedStyle(this).getPropertyValue(this.#property));
  }

  set #share(percent: number) {
    const share = Math.min(Math.max(percent, LEAST), MOST);
    this.parentElement?.style.setProperty(this.#property, `${String(share)}%`);
    this.ariaValueNow = share.toFixed();
  }
}

customElements.define("pane-divider", PaneDivider);

// <irpad-demo>. It shows its text as it is until it scrolls into view, and only then loads the rest.

import { upgradeFences } from "./fences";
import type { Mount } from "./mount";

/** Defines `<irpad-demo>` and upgrades marked code blocks. `site` is a folder that holds irpad's site. */
export function defineDemos(site: string | URL): void {
  if (customElements.get("irpad-demo")) return;
  const folder = new URL(String(site).replace(/\/?$/, "/"), document.baseURI);
  let loading: Promise<Mount> | undefined;

  class Demo extends HTMLElement {
    static observedAttributes = ["passes", "view", "readonly", "theme"];
    readonly #root = this.attachShadow({ mode: "open" });
    #refresh?: () => void;
    readonly #watcher = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) void this.#wake();
    });

    connectedCallback(): void {
      if (this.#refresh) return;
      const plain = new CSSStyleSheet();
      plain.replaceSync(":host { display: block; white-space: pre; overflow-x: auto }");
      this.#root.adoptedStyleSheets = [plain];
      this.#root.replaceChildren(document.createElement("slot"));
      whenParsed(() => {
        this.#watcher.observe(this);
      });
    }

    attributeChangedCallback(): void {
      this.#refresh?.();
    }

    async #wake(): Promise<void> {
      this.#watcher.disconnect();
      try {
        const mount = await (loading ??= load(folder));
        this.#refresh ??= mount(this, this.#root, folder);
      } catch {
        loading = undefined;
        this.#root.append("The live demo could not be loaded.");
      }
    }
  }

  customElements.define("irpad-demo", Demo);
  whenParsed(upgradeFences);
}

function whenParsed(act: () => void): void {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", act);
  else act();
}

/** The script hands over its function in an event on its own element. */
function load(site: URL): Promise<Mount> {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), {
      src: new URL(DEMO_FILE, site).href,
      onerror: reject,
    });
    script.addEventListener("irpad-ready", (event) => {
      resolve((event as CustomEvent<Mount>).detail);
    });
    document.head.append(script);
  });
}

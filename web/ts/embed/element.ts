// <irpad-demo>. It shows its text as it is until it scrolls into view, and only then loads the rest.

import { KNOWN_ATTRIBUTES, upgradeFences } from "./fences";
import type { Mount } from "./mount";

/** Defines `<irpad-demo>` and upgrades marked code blocks. `site` is a folder that holds irpad's site. */
export function defineDemos(site: string | URL): void {
  if (customElements.get("irpad-demo")) return;
  const folder = new URL(String(site).replace(/\/?$/, "/"), document.baseURI);
  let loading: Promise<Mount> | undefined;

  class Demo extends HTMLElement {
    static observedAttributes = KNOWN_ATTRIBUTES;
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
        reclaimCode(this);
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
  whenParsed(() => {
    upgradeFences();
    // Some themes swap pages without loading them.
    new MutationObserver((changes) => {
      const added = changes.flatMap((change) => [...change.addedNodes]);
      if (added.some(hasCode)) upgradeFences();
    }).observe(document.documentElement, { childList: true, subtree: true });
  });
}

function hasCode(node: Node): boolean {
  return node instanceof Element && (node.matches("pre") || node.querySelector("pre") !== null);
}

/** MkDocs puts the element in a <p>, which HTML ends, with the element, where the <pre> starts. */
function reclaimCode(demo: HTMLElement): void {
  const paragraph = demo.parentElement;
  if (paragraph?.localName !== "p" || demo.textContent.trim() !== "") return;
  let next = paragraph.nextElementSibling;
  while (next?.localName === "p" && next.textContent.trim() === "") next = next.nextElementSibling;
  if (next?.matches("pre, xmp")) demo.append(next);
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

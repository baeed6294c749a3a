// The heavy part of a demo, which element.ts loads when the first one is seen.

import { wantAids } from "../editor/aids";
import { LiveDemo } from "./demo";

/** Fills a demo's shadow root, and returns what to call when one of its attributes changes. */
export type Mount = (host: HTMLElement, root: ShadowRoot, site: URL) => () => void;

wantAids();

const styles = new CSSStyleSheet();
styles.replaceSync(DEMO_STYLES);

const mount: Mount = (host, root, site) => {
  const demo = new LiveDemo(host, site);
  root.adoptedStyleSheets = [styles];
  root.replaceChildren(demo.element);
  return () => {
    demo.refresh();
  };
};

document.currentScript?.dispatchEvent(new CustomEvent("irpad-ready", { detail: mount }));

// The page is drawn out of sight at first. The first result is as a rule only a frame behind, and the
// browser then lays everything out once instead of twice.

const MAX_WAIT_MS = 100;

const root = Object.assign(document.createElement("div"), { id: "page" });

/** Puts the page in place of the line that says that it is loading. */
export let showPage: () => void;

export const shown = new Promise<void>((resolve) => {
  showPage = () => {
    if (!root.isConnected) document.body.replaceChildren(root);
    resolve();
  };
});

export function pageRoot(): HTMLElement {
  setTimeout(showPage, MAX_WAIT_MS);
  return root;
}

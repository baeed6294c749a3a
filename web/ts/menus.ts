// The keys of the menus, and closing them and the list of filters.

const OPEN_MENU = ".menu:popover-open:has(input)";

addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeFilters(null);
  const menu = document.querySelector(OPEN_MENU);
  if (!menu) return;
  const stops = [...menu.querySelectorAll<HTMLElement>("input, button")];
  const at = stops.findIndex((stop) => stop === document.activeElement);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step !== undefined) stops[at + step]?.focus();
  else if (event.key === "Enter" && at === 0) stops[1]?.click();
  else return;
  event.preventDefault();
});

addEventListener("pointerdown", (event) => {
  closeFilters(event.target);
});

// Tab would leave a menu open, over whatever is typed into next.
addEventListener("focusin", ({ target }) => {
  if (target instanceof Element && !target.closest(".menu, [popovertarget]")) {
    document.querySelector<HTMLElement>(OPEN_MENU)?.hidePopover();
  }
});

function closeFilters(pressed: EventTarget | null): void {
  const filters = document.querySelector<HTMLDetailsElement>(".filters[open]");
  if (filters && !(pressed instanceof Node && filters.contains(pressed))) filters.open = false;
}

// The keys of the menus, and closing the list of filters.

addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeFilters(null);
  const menu = document.querySelector(".menu:popover-open:has(input)");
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

function closeFilters(pressed: EventTarget | null): void {
  const filters = document.querySelector<HTMLDetailsElement>(".filters[open]");
  if (filters && !(pressed instanceof Node && filters.contains(pressed))) filters.open = false;
}

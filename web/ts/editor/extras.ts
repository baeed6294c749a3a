// The largest aids, which the page fetches only after its first result.

import { searchKeymap } from "@codemirror/search";
import { keymap } from "@codemirror/view";

export { completion } from "./complete";
export const search = keymap.of(searchKeymap);

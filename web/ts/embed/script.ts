// embed.js, the one script that a page adds. It is a classic script, so that any host can serve it
// to any origin.

import { defineDemos } from "./element";

const own = document.currentScript ?? document.querySelector('script[src*="embed.js"]');
if (own instanceof HTMLScriptElement) defineDemos(new URL(".", own.src));

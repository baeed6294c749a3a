// Serves the built site, and holds every test to the page's standing promises.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname, join } from "node:path";

import { test as base, type BrowserContext, expect } from "@playwright/test";

import { Playground } from "./playground";

/** Not the root, because the site must work under any path. */
const SITE_PATH = "/some/path/";
const DIST = join(import.meta.dirname, "../../dist");

const contentTypes: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

function siteServer() {
  return createServer(({ url = "" }, response) => {
    const file = url === SITE_PATH ? "index.html" : basename(url);
    if (!url.startsWith(SITE_PATH)) {
      response.writeHead(404).end();
      return;
    }
    readFile(join(DIST, file)).then(
      (body) => response.writeHead(200, { "content-type": contentTypes[extname(file)] }).end(body),
      () => response.writeHead(404).end(),
    );
  });
}

/** Collects requests that leave the site, policy violations and the page's uncaught errors. */
function watch(context: BrowserContext, site: string): string[] {
  const faults: string[] = [];
  context.on("request", (request) => {
    if (!request.url().startsWith(site)) faults.push(`request to ${request.url()}`);
  });
  context.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) faults.push(message.text());
  });
  context.on("weberror", (event) => {
    const { message, stack = "" } = event.error();
    if (stack.includes("/page")) faults.push(message);
  });
  return faults;
}

export const test = base.extend<{ irpad: Playground; colleague: Playground }, { site: string }>({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads dependencies from the pattern.
    async ({}, use) => {
      const server = siteServer();
      await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
      const { port } = server.address() as AddressInfo;
      await use(`http://127.0.0.1:${String(port)}${SITE_PATH}`);
      server.close();
    },
    { scope: "worker" },
  ],

  irpad: async ({ page, site }, use) => {
    const faults = watch(page.context(), site);
    await use(new Playground(page, site));
    expect(faults).toEqual([]);
  },

  /** The page in a browser that shares nothing with the first. */
  colleague: async ({ browser, site }, use) => {
    const context = await browser.newContext();
    const faults = watch(context, site);
    await use(new Playground(await context.newPage(), site));
    await context.close();
    expect(faults).toEqual([]);
  },
});

export { expect };

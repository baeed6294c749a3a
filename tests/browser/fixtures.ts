// Holds every test to the page's standing promises.

import { test as base, type BrowserContext, expect } from "@playwright/test";

import { Playground } from "./playground";
import { withSite } from "./site";

/** Collects requests that leave the site, errors on the console and the page's uncaught errors. */
function watch(context: BrowserContext, site: string, expected?: RegExp): string[] {
  const faults: string[] = [];
  context.on("request", (request) => {
    if (!request.url().startsWith(site)) faults.push(`request to ${request.url()}`);
  });
  context.on("console", (message) => {
    if (message.type() === "error" && !expected?.test(message.text())) faults.push(message.text());
  });
  context.on("weberror", (event) => {
    const { message, stack = "" } = event.error();
    if (stack.includes("/page")) faults.push(message);
  });
  return faults;
}

interface Fixtures {
  irpad: Playground;
  colleague: Playground;
  /** What the browser may log in a test that breaks the network or a worker on purpose. */
  expectedErrors: RegExp | undefined;
}

export const test = base.extend<Fixtures, { site: string }>({
  expectedErrors: [undefined, { option: true }],

  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads dependencies from the pattern.
    ({}, use) => withSite(use),
    { scope: "worker" },
  ],

  irpad: async ({ page, site, expectedErrors }, use) => {
    const faults = watch(page.context(), site, expectedErrors);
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

/** A missing program skips the test, but in CI it fails it. */
export function need(program: string, isInstalled: boolean) {
  const lack = `${program} is not installed`;
  test.skip(!isInstalled && process.env.CI === undefined, lack);
  expect(isInstalled, lack).toBe(true);
}

export { expect };

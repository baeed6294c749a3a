// How much the page fetches before it shows its first result.

import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";

import { expect, type Page } from "@playwright/test";

import { Playground } from "./playground";
import { DIST, type Host, serve } from "./site";

/** In bytes, gzipped. */
export const BUDGETS = { firstResult: 1_200_000, embedScript: 15_000 };

/** At gzip's default level, as most hosts serve it. */
export async function gzippedSize(path: string): Promise<number> {
  return gzipSync(await readFile(path)).length;
}

/** Of all that has been asked of a host of `folder`. */
export async function weightOf(host: Host, folder: string): Promise<number> {
  const paths = host.requests.map((request) => request.split(" ")[1] ?? "");
  const names = paths.map((path) => (path.endsWith("/") ? "index.html" : basename(path)));
  const sizes = names.map((name) => gzippedSize(join(folder, name)).catch(() => 0));
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0);
}

/** Runs in the page: no worker gets its job until the window hears "release". */
const HOLD_JOBS = `{
  const post = Worker.prototype.postMessage;
  const released = new Promise((resolve) => addEventListener("release", resolve));
  Worker.prototype.postMessage = function (job) {
    console.log("holding");
    released.then(() => post.call(this, job));
  };
}`;

/**
 * The first job is held back until the network is quiet, so that all that the page would fetch
 * meanwhile counts, however fast the machine. It must then give its result with the host gone.
 */
export async function weightOfFirstResult(page: Page, fragment = ""): Promise<number> {
  const host = await serve(DIST);
  try {
    await page.addInitScript(HOLD_JOBS);
    const held = page.waitForEvent("console", (message) => message.text() === "holding");
    await Promise.all([held, page.goto(host.url + fragment, { waitUntil: "networkidle" })]);
  } finally {
    host.stop();
  }
  await page.evaluate(() => dispatchEvent(new Event("release")));
  await expect(new Playground(page, host.url).output).toContainText("define");
  return weightOf(host, DIST);
}

// For tests that use irpad from outside the checkout.

import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

import { test as base } from "./fixtures";
import { type Host, serve } from "./site";

export const test = base.extend<{ folder: string; other: Host }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads dependencies from the pattern.
  folder: async ({}, use) => {
    const folder = await mkdtemp(join(tmpdir(), "irpad-"));
    await use(folder);
    await rm(folder, { recursive: true });
  },

  /** The folder, served from another origin than the site. */
  other: async ({ folder }, use) => {
    const host = await serve(folder, "localhost");
    await use(host);
    host.stop();
  },
});

export async function writeFiles(folder: string, files: Record<string, string>): Promise<void> {
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
}

export const TIMES_FOUR = "define i8 @f(i8 %x) {\n  %y = mul i8 %x, 4\n  ret i8 %y\n}";

import { cp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { expect, type Page } from "@playwright/test";

import { test, TIMES_FOUR } from "./outside";
import { Playground } from "./playground";
import { DIST } from "./site";

test.use({ serviceWorkers: "allow" });
test.beforeEach(({ folder }) => cp(DIST, folder, { recursive: true }));

const cached = (page: Page) => page.evaluate(() => navigator.serviceWorker.ready.then(() => true));

test("after one visit the page works with the server stopped", async ({ page, other }) => {
  const irpad = new Playground(page, other.url);
  await irpad.open();
  await cached(page);
  other.stop();
  await page.reload();
  await irpad.run(TIMES_FOUR, "instcombine");
  await expect(irpad.output).toContainText("shl");
  await expect(irpad.checks).toHaveText(/^proved/);
  await irpad.view("Graph");
  await expect(irpad.graph).toContainText("shl");
});

test("the page and the pass reference open while the host hangs", async ({ page, other }) => {
  const irpad = new Playground(page, other.url);
  await irpad.open();
  await cached(page);
  other.hang();
  await irpad.open();
  await expect(irpad.output).toContainText("%sum.lo");
  other.stop();
  const link = page.getByRole("link", { name: "Reference" });
  const [reference] = await Promise.all([page.waitForEvent("popup"), link.click()]);
  await reference.getByRole("link", { name: "mem2reg" }).click();
  await expect(reference.locator("#mem2reg ~ irpad-demo .stage").first()).toContainText("phi");
});

test("the manual has live demos and a search", async ({ page, other }) => {
  await page.goto(`${other.url}manual/`);
  await expect(page.locator("irpad-demo .added").first()).toContainText("shl i32 %x, 3");
  await page.getByRole("button", { name: "Toggle Searchbar" }).click();
  await page.getByRole("searchbox").pressSequentially("ocloc");
  await page
    .getByRole("link", { name: /Find the guilty pass »/ })
    .first()
    .click();
  await expect(page.getByRole("main")).toContainText("IGC_ShaderDumpEnable");
});

test("a new deploy is used at once, and half of one is never kept", async ({
  page,
  folder,
  other,
}) => {
  const irpad = new Playground(page, other.url);
  await irpad.open();
  await cached(page);

  // The index and its styles are new, but the service worker's script still has the old hashes.
  const styles = (await readdir(folder)).find((name) => name.startsWith("main-")) ?? "";
  const text = (name: string) => readFile(join(folder, name), "utf8");
  await writeFile(join(folder, "main-NEWSTYLE.css"), `${await text(styles)} h1 { opacity: 0.5 }`);
  await rm(join(folder, styles));
  await writeFile(
    join(folder, "index.html"),
    (await text("index.html")).replace(styles, "main-NEWSTYLE.css"),
  );
  await page.reload();
  await expect(page.locator("h1")).toHaveCSS("opacity", "0.5");
  await expect(irpad.output).toContainText("%sum.lo");

  other.stop();
  await page.reload();
  await expect(irpad.output).toContainText("%sum.lo");
  await expect(page.locator("h1")).toHaveCSS("opacity", "1");
  await expect(page.locator("h1")).toHaveCSS("font-size", "16px");
});

test("no request goes to another origin, or holds the user's IR", async ({ page, other }) => {
  const elsewhere: string[] = [];
  page.context().on("request", (request) => {
    if (!request.url().startsWith(other.url)) elsewhere.push(request.url());
  });
  const irpad = new Playground(page, other.url);
  await irpad.open();
  await irpad.run(TIMES_FOUR.replace("@f", "@confidential"), "instcombine");
  const link = await irpad.copyLink();
  await page.reload();
  await irpad.view("Graph");
  await expect(irpad.graph).toContainText("shl");

  expect(elsewhere).toEqual([]);
  expect(other.requests.length).toBeGreaterThan(5);
  for (const request of other.requests) {
    expect(request).toMatch(/^GET \/[\w./-]* /);
    expect(request).not.toContain("confidential");
    expect(request).not.toContain(link.slice(-20));
  }
});

test("a link whose result has changed offers the release that made it", async ({
  page,
  folder,
  other,
}) => {
  const frozen = new URL("../../core/engine/src/link/frozen/v2-every-field.link", import.meta.url);
  const { hash } = new URL(await readFile(frozen, "utf8"));
  const irpad = new Playground(page, other.url);
  await irpad.open(other.url + hash);
  await expect(irpad.notice).toContainText("differs from what");
  const version = /irpad (\S+) then/.exec(await irpad.notice.innerText())?.[1] ?? "";
  await expect.poll(() => other.requests.join()).toContain(`v/${version}/version.txt`);
  await expect(irpad.notice.getByRole("link")).toHaveCount(0);

  await cp(DIST, join(folder, "v", version), { recursive: true });
  await writeFile(join(folder, "v", version, "version.txt"), version);
  await page.reload();
  await irpad.notice.getByRole("link").click();
  await expect(page).toHaveURL(new RegExp(`/v/${version}/#v`));
  await irpad.settled();
});

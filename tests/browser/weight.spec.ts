import { expect } from "./fixtures";
import { test, TIMES_FOUR, writeFiles } from "./outside";
import { WIDE_MULTIPLY } from "./samples";
import { DIST, serve } from "./site";
import { BUDGETS, weightOf, weightOfFirstResult } from "./weight";

// It would fetch the whole site, so it must be seen to wait.
test.use({ serviceWorkers: "allow" });

test("a first visit stays within the budget until its first result", async ({ page }) => {
  expect(await weightOfFirstResult(page)).toBeLessThanOrEqual(BUDGETS.firstResult);
});

test("so does a demo of the Gen passes", async ({ page, folder, other }) => {
  const site = await serve(DIST);
  const demo = `<irpad-demo passes="gen-legalize,igc-verify<strict>">${WIDE_MULTIPLY}</irpad-demo>`;
  await writeFiles(folder, { "index.html": `<script src="${site.url}embed.js"></script>${demo}` });
  await page.goto(other.url);
  await expect(page.locator("irpad-demo .stage")).toContainText("mul i64");
  site.stop();
  expect(await weightOf(site, DIST)).toBeLessThanOrEqual(BUDGETS.firstResult);
});

test("so does a link", async ({ irpad, browser }) => {
  await irpad.open();
  await irpad.run(TIMES_FOUR, "gen-legalize");
  const { hash } = new URL(await irpad.copyLink());
  const visitor = await browser.newPage();
  expect(await weightOfFirstResult(visitor, hash)).toBeLessThanOrEqual(BUDGETS.firstResult);
  await visitor.close();
});

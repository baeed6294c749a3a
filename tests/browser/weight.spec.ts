import { expect, test } from "./fixtures";
import { TIMES_FOUR } from "./outside";
import { BUDGETS, weightOfFirstResult } from "./weight";

// It would fetch the whole site, so it must be seen to wait.
test.use({ serviceWorkers: "allow" });

test("a first visit stays within the budget until its first result", async ({ page }) => {
  expect(await weightOfFirstResult(page)).toBeLessThanOrEqual(BUDGETS.firstResult);
});

test("so does a link", async ({ irpad, browser }) => {
  await irpad.open();
  await irpad.run(TIMES_FOUR, "beignet");
  const { hash } = new URL(await irpad.copyLink());
  const visitor = await browser.newPage();
  expect(await weightOfFirstResult(visitor, hash)).toBeLessThanOrEqual(BUDGETS.firstResult);
  await visitor.close();
});

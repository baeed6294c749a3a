import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";

import { expect, test } from "./fixtures";
import { CLAMP } from "./samples";

test.beforeEach(({ irpad }) => irpad.open());

async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page })
    .options({ preload: false, resultTypes: ["violations"] })
    .setLegacyMode()
    .analyze();
  const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const found = grave.flatMap(({ id, nodes }) =>
    nodes.map((it) => `${id}: ${it.html} ${it.failureSummary ?? ""}`),
  );
  expect.soft(found).toEqual([]);
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ irpad, page }) => {
    await page.emulateMedia({ colorScheme });
    const background = { light: "rgb(255, 255, 255)", dark: "rgb(22, 25, 31)" }[colorScheme];
    await expect(page.locator("body")).toHaveCSS("background-color", background);
    await irpad.chooseExample("igc-verify");
    await irpad.step("igc-verify").click();
    await irpad.view("Graph");
    await expect(irpad.graph).toBeVisible();
    await expectAccessible(page);

    await irpad.chooseExample("Two versions compared");
    await expect(irpad.checks).toHaveCount(1);
    await expectAccessible(page);

    await page.keyboard.press("ControlOrMeta+Enter");
    await expect(irpad.results).toHaveCount(2);
    await irpad.button("Examples").click();
    await expectAccessible(page);
  });
}

test("at 400 px every part fits the width", async ({ irpad, page }) => {
  await page.setViewportSize({ width: 400, height: 700 });
  for (const tab of ["Diff", "Graph", "Run", "IR"] as const) {
    await irpad.view(tab);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(400);
  }
  const editors = await page.locator(".editor").all();
  for (const part of [irpad.verdict, ...editors, irpad.step("Result"), irpad.pipeline]) {
    // The page may still be redrawing, so the scroll is repeated along with the check.
    await expect(async () => {
      await part.evaluate((element) => {
        element.scrollIntoView({ block: "center" });
      });
      await expect(part).toBeInViewport({ ratio: 0.99, timeout: 2000 });
    }).toPass({ timeout: 15_000 });
  }
  await irpad.button("Add pass").click();
  await expect(page.getByRole("dialog", { name: "Add pass" })).toBeInViewport({ ratio: 0.99 });
});

test("panes are resized by pointer and by key", async ({ page }) => {
  const divider = page.getByRole("separator", { name: "Width of the input" });
  const width = () => page.locator(".inputs").evaluate((pane) => pane.clientWidth);
  await divider.hover();
  await page.mouse.down();
  await page.mouse.move(300, 200);
  await page.mouse.up();
  expect(await width()).toBe(300);
  await divider.press("ArrowRight");
  expect(await width()).toBeGreaterThan(300);
});

test("the shortcuts are listed, and Tab reaches every pane", async ({ irpad, page }) => {
  await page.keyboard.press("F1");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("Alt+1");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Alt+2");
  await expect(irpad.button(/^Diff$/)).toHaveAttribute("aria-pressed", "true");
  await irpad.settled();

  await irpad.pipeline.focus();
  const reached = new Set<unknown>();
  for (let stop = 0; stop < 28; stop++) {
    await page.keyboard.press("Tab");
    reached.add(await page.evaluate(() => document.activeElement?.closest("section")?.ariaLabel));
  }
  expect([...reached].filter(Boolean)).toEqual(["Input", "Timeline", "Output", "Messages"]);
});

test("a 5 MB module does not hold up typing", async ({ irpad, page }) => {
  test.slow();
  const copies = Array.from({ length: 5_000_000 / CLAMP.length }, (_, index) =>
    CLAMP.replace("@clamp", `@clamp${String(index)}`),
  );
  await irpad.pipeline.fill("mem2reg");
  await irpad.paste(copies.join(""));
  await expect(irpad.output).toContainText("@clamp0", { timeout: 100_000 });

  const longestTask = await page.evaluateHandle(() => {
    const longest = { milliseconds: 0 };
    new PerformanceObserver((tasks) => {
      const durations = tasks.getEntries().map((task) => task.duration);
      longest.milliseconds = Math.max(longest.milliseconds, ...durations);
    }).observe({ type: "longtask" });
    return longest;
  });
  await irpad.input.press("ControlOrMeta+Home");
  await page.keyboard.type("@typed = global i8 0\n");
  await expect(irpad.output).toContainText("@typed = global", { timeout: 100_000 });
  // Loose enough for a busy machine. Drawing every line, or compiling here, takes far longer.
  expect((await longestTask.jsonValue()).milliseconds).toBeLessThan(2000);
  expect(await page.locator(".cm-line").count()).toBeLessThan(500);
});

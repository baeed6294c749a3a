import { expect, test } from "./fixtures";
import { CLAMP } from "./samples";

test.beforeEach(({ irpad }) => irpad.open());

test("each step has a graph, whose blocks lead to their code", async ({ irpad, page }) => {
  await irpad.run(CLAMP, "mem2reg,simplifycfg");
  await irpad.view("Graph");
  await expect(irpad.graph.locator(".node")).toHaveCount(1);
  await irpad.step("mem2reg").click();
  await expect(irpad.graph.locator(".node")).toHaveCount(3);
  await expect(irpad.graph.locator(".edge")).toHaveCount(3);

  await irpad.graph.getByRole("button", { name: "done" }).click();
  await expect(irpad.output).toBeFocused();
  await page.keyboard.press("ControlOrMeta+c");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/^done:/);
});

test("a graph pans and zooms, and is saved whole", async ({ irpad, page }) => {
  await irpad.run(CLAMP, "");
  await irpad.view("Graph");
  const box = async () => {
    const found = await irpad.graph.locator("rect").first().boundingBox();
    return found ?? { x: NaN, y: NaN, width: NaN };
  };
  const first = await box();
  await page.mouse.move(first.x + 9, first.y + 9);
  await page.mouse.down();
  await page.mouse.move(first.x + 49, first.y + 9, { steps: 2 });
  await page.mouse.up();
  expect(Math.abs((await box()).x - first.x - 40)).toBeLessThan(2);
  await irpad.button("Zoom in").click();
  expect((await box()).width / first.width).toBeCloseTo(1.25, 1);

  const { name, text } = await irpad.download("Save SVG");
  expect(name).toBe("graph.svg");
  expect(text).toMatch(/^<svg xmlns=.*viewBox.*ret i8 %twice/);
  expect(text).not.toContain("transform");
});

test("the points-to graph shows what a pointer leads to", async ({ irpad }) => {
  const source = `@g = global i8 0
    define ptr @f() {
      %slot = alloca ptr
      store ptr @g, ptr %slot
      %p = load ptr, ptr %slot
      ret ptr %p
    }`;
  await irpad.run(source, "");
  await irpad.view("Graph");
  await irpad.button("Points-to").click();
  await expect(irpad.graph.locator(".node", { hasText: "@g" })).toContainText("%p");
});

test("a graph that is too large says so", async ({ irpad }) => {
  const blocks = Array.from({ length: 500 }, (_, i) => `br label %b${String(i)}\nb${String(i)}:`);
  await irpad.run(`define void @f() {\n${blocks.join("\n")}\nret void\n}`, "");
  await irpad.view("Graph");
  await expect(irpad.outputPane).toContainText("too large to draw: it has 501 nodes");
});

test("markup stays text in a graph, its file and a hover", async ({ irpad, page }) => {
  const markup = "<image href=x /><img src=x>";
  await irpad.run(`define i8 @f() {\n"${markup}":\n%"v${markup}" = add i8 1, 1\nret i8 0\n}`, "");
  await irpad.view("Graph");
  await expect(irpad.graph.locator("text")).toContainText([markup, markup]);
  expect((await irpad.download("Save SVG")).text).toContain("&lt;image href=x /&gt;");
  await irpad.input.getByText(`%"v`).hover({ position: { x: 20, y: 8 } });
  await expect(page.locator(".explanation")).toHaveText(`i8 %"v${markup}"`);
  await expect(page.locator("img[src], image")).toHaveCount(0);
});

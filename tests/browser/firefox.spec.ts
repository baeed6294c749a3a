// Playwright drives only its own patched Firefox, so Puppeteer drives the one that users have.

import puppeteer from "puppeteer-core";

import { expect, need, test } from "./fixtures";
import { CLAMP } from "./samples";

const executablePath = process.env.FIREFOX ?? "";

test("the main path works in Firefox", async ({ site }) => {
  need("Firefox", executablePath !== "");
  const browser = await puppeteer.launch({ browser: "firefox", executablePath });
  try {
    const page = await browser.newPage();
    const errors: unknown[] = [];
    page.on("pageerror", (error) => errors.push(error));
    const shows = async (selector: string, text: string) => {
      const texts = () => page.$$eval(selector, (all) => all.map((it) => it.textContent).join());
      await expect.poll(texts, { timeout: 60_000 }).toContain(text);
    };
    const retype = async (selector: string, text: string) => {
      await page.click(selector);
      const modifier = process.platform === "darwin" ? "Meta" : "Control";
      await page.keyboard.down(modifier);
      await page.keyboard.press("a");
      await page.keyboard.up(modifier);
      await page.keyboard.type(text);
    };
    const view = (index: number) => page.click(`[aria-label=View] :nth-child(${String(index)})`);

    await page.setViewport({ width: 1280, height: 720 });
    await page.goto(site);
    await shows(".output >>> .cm-line", "%sum.lo");
    await retype("#pipeline", "mem2reg");
    await retype(".inputs .editor", CLAMP);
    await shows(".checks", "proved@clamp");
    await view(2);
    await shows(".output >>> .added", "phi");
    await view(3);
    await shows(".graph svg", "ret i8 %twice");
    await view(4);
    await page.click(".run .primary");
    await shows(".run table", "returns i8 2");

    await page.click(".toolbar .primary");
    await page.waitForFunction(() => location.hash !== "");
    const link = await page.evaluate(() => location.href);
    await page.goto("about:blank");
    await page.goto(link);
    await shows(".output >>> .cm-line", "@clamp");
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});

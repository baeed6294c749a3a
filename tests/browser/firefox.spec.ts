// Playwright drives only its own patched Firefox, so Puppeteer drives the one that users have.

import puppeteer, { type Page } from "puppeteer-core";

import { expect, need } from "./fixtures";
import { test as base, TIMES_FOUR, writeFiles } from "./outside";
import { CLAMP, PLANTED } from "./samples";

const executablePath = process.env.FIREFOX ?? "";

const test = base.extend<{ firefox: Page }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads dependencies from the pattern.
  firefox: async ({}, use) => {
    need("Firefox", executablePath !== "");
    const browser = await puppeteer.launch({ browser: "firefox", executablePath });
    const page = await browser.newPage();
    const errors: unknown[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.setViewport({ width: 1280, height: 720 });
    await use(page);
    await browser.close();
    expect(errors).toEqual([]);
  },
});

async function shows(page: Page, selector: string, text: string) {
  const texts = () => page.$$eval(selector, (all) => all.map((it) => it.textContent).join());
  await expect.poll(texts, { timeout: 60_000 }).toContain(text);
}

async function withControl(page: Page, key: "a" | "c" | "v") {
  const modifier = process.platform === "darwin" ? "Meta" : "Control";
  await page.keyboard.down(modifier);
  await page.keyboard.press(key);
  await page.keyboard.up(modifier);
}

/** By way of the real clipboard, since Firefox empties that of a made-up event. */
async function paste(page: Page, selector: string, text: string) {
  const field = await page.evaluateHandle((value) => {
    const made = Object.assign(document.createElement("textarea"), { value });
    document.body.append(made);
    made.focus();
    made.select();
    return made;
  }, text);
  await withControl(page, "c");
  await field.evaluate((made) => {
    made.remove();
  });
  await page.click(selector);
  await withControl(page, "a");
  await withControl(page, "v");
}

async function followOwnLink(page: Page) {
  await page.click(".toolbar .primary");
  await page.waitForFunction(() => location.hash !== "");
  const link = await page.evaluate(() => location.href);
  await page.goto("about:blank");
  await page.goto(link);
}

test("Firefox: from a paste to a link", async ({ firefox: page, site }) => {
  const view = (index: number) => page.click(`[aria-label=View] :nth-child(${String(index)})`);
  await page.goto(site);
  await shows(page, ".output >>> .cm-line", "%sum.lo");
  await paste(page, "#pipeline", "mem2reg");
  await paste(page, ".inputs .editor", CLAMP);
  await shows(page, ".checks", "proved@clamp");
  await view(2);
  await shows(page, ".output >>> .added", "phi");
  await view(3);
  await shows(page, ".graph svg", "ret i8 %twice");
  await view(4);
  await page.click(".run .primary");
  await shows(page, ".run table", "returns i8 2");
  await followOwnLink(page);
  await shows(page, ".output >>> .cm-line", "@clamp");
});

test("Firefox: from a log to a reduced link", async ({ firefox: page, site }) => {
  await page.goto(site);
  await shows(page, ".output >>> .cm-line", "%sum.lo");
  await paste(page, ".inputs .editor", PLANTED);
  await shows(page, ".checks", "differs@brighten");
  await page.click("[popovertarget=share]");
  await page.click(".conditions button");
  await shows(page, ".notices", "Reduced from");
  await page.keyboard.press("Escape");
  await followOwnLink(page);
  await shows(page, ".checks", "differs@brighten");
});

test("Firefox: a demo on another origin", async ({ firefox: page, site, folder, other }) => {
  const demo = `<irpad-demo passes="instcombine" check><pre>${TIMES_FOUR}</pre></irpad-demo>`;
  await writeFiles(folder, { "index.html": `<script src="${site}embed.js"></script>${demo}` });
  await page.goto(other.url);
  await shows(page, "irpad-demo >>> .cm-line", "shl i8 %x, 2");
  await shows(page, "irpad-demo >>> .messages", "verdict: proved");
});

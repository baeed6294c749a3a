// Makes the README's screenshot from the built site: `./dev screenshot`.

import { chromium } from "@playwright/test";

import config from "../../playwright.config";
import { lineOf, Playground } from "./playground";
import { withSite } from "./site";

await withSite(async (site) => {
  const browser = await chromium.launch(config.use?.launchOptions);
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 560 } });
    const irpad = new Playground(page, site);
    await page.goto(site);
    await irpad.step("Result").getByText("proved").waitFor({ timeout: 120_000 });
    await lineOf(irpad.input, "%sum = add").hover();
    await page.screenshot({ path: "docs/screenshot.png" });
  } finally {
    await browser.close();
  }
});

import { setTimeout } from "node:timers/promises";

import { chromium, type Page } from "@playwright/test";

import config from "../../../playwright.config";

/** A new browser has work of its own, which is nobody's to pay for. */
const SETTLING_MS = 1000;

/** Measures so many times, each with nothing cached and nothing compiled. */
export async function inNewBrowser<T>(
  runs: number,
  measure: (page: Page) => Promise<T>,
): Promise<T[]> {
  const samples = [];
  while (samples.length < runs) {
    const browser = await chromium.launch(config.use?.launchOptions);
    try {
      const page = await browser.newPage();
      await setTimeout(SETTLING_MS);
      samples.push(await measure(page));
    } finally {
      await browser.close();
    }
  }
  return samples;
}

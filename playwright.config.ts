import { defineConfig } from "@playwright/test";

// ./dev leaves this empty to ask for Playwright's own browser.
const chromium = process.env.CHROMIUM ?? "";

export default defineConfig({
  testDir: "tests/browser",
  outputDir: "target/browser-tests",
  forbidOnly: process.env.CI !== undefined,
  reporter: "list",
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  use: {
    actionTimeout: 15_000,
    launchOptions: chromium === "" ? {} : { executablePath: chromium },
    permissions: ["clipboard-read", "clipboard-write"],
    // Requests that a service worker answers cannot be intercepted.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
  },
});

import type { Page } from "@playwright/test";

import { expect, test } from "./fixtures";
import { emptyFunction, textOf } from "./playground";

test.use({ expectedErrors: /net::ERR_FAILED|Failed to fetch|out of stack/ });

const WORKER_SCRIPT = "**/{viewer,worker}-*.js";

interface Job {
  task: unknown;
  draft: { source: string };
}

/** Runs in the worker, ahead of the engine, and misbehaves as the input's function name says. */
function misbehave() {
  // A job that comes before the engine has said that it is ready is held, and then fired again.
  let isReady = false;
  const reply = self.postMessage.bind(self);
  self.postMessage = (message: unknown) => {
    isReady = true;
    reply(message);
  };
  addEventListener("message", (event: MessageEvent<Job>) => {
    if (!isReady) return;
    const { source } = event.data.draft;
    if (source.includes("@crash")) {
      event.stopImmediatePropagation();
      throw new RangeError("out of stack");
    }
    const isHard = source.includes("@hard") && JSON.stringify(event.data.task).includes("Check");
    const delay =
      isHard || source.includes("@hang") ? Infinity : source.includes("@slow") ? 2000 : 0;
    if (delay > 0) console.log("stalling");
    const end = performance.now() + delay;
    while (performance.now() < end);
  });
}

async function makeWorkerFaulty(page: Page) {
  await page.route(WORKER_SCRIPT, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `(${misbehave.toString()})();${await response.text()}` });
  });
}

/** Runs in the page. */
const COUNT_CHECKS = `{
  window.checksSent = 0;
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (job) {
    if (JSON.stringify(job.task).includes("Check")) checksSent++;
    post.call(this, job);
  };
}`;

const stalling = (page: Page) => page.waitForEvent("console", (it) => it.text() === "stalling");

test("a newer edit supersedes a run that would never end", async ({ irpad, page }) => {
  await makeWorkerFaulty(page);
  await page.clock.install();
  await irpad.open();
  await page.clock.pauseAt(Date.now() + 60_000);
  await Promise.all([stalling(page), irpad.paste(emptyFunction("hang"))]);

  await irpad.paste(emptyFunction("newer"));
  await page.clock.runFor(1000);
  await expect(irpad.output).toContainText("@newer");
  await expect(irpad.messages).toHaveCount(0);
});

test("the result of a superseded run is never shown", async ({ irpad, page }) => {
  await makeWorkerFaulty(page);
  await page.clock.install();
  await irpad.open();
  // With the page's timers stopped, the slow run is left to finish.
  await page.clock.pauseAt(Date.now() + 60_000);
  await Promise.all([stalling(page), irpad.paste(emptyFunction("slow"))]);

  await irpad.paste("not IR");
  await expect(irpad.verdict).toContainText("error");
  await expect(irpad.output).toContainText("@saturating_sum");
});

test("a check that an edit has cut off waits for a longer pause", async ({ irpad, page }) => {
  const wideStore = (name: string) =>
    `define void @${name}(ptr %p) {\n  store i256 1, ptr %p\n  ret void\n}\n`;
  await makeWorkerFaulty(page);
  await page.clock.install();
  await irpad.open();
  await expect(irpad.step("Result")).toContainText("proved");
  await page.clock.pauseAt(Date.now() + 60_000);
  await irpad.paste(wideStore("hard"));
  await expect(irpad.output).toContainText("@hard");
  await Promise.all([stalling(page), page.clock.runFor(600)]);

  await irpad.paste(wideStore("harder"));
  await expect(irpad.output).toContainText("@harder");
  await page.evaluate(COUNT_CHECKS);
  await page.clock.runFor(1500);
  expect(await page.evaluate("checksSent")).toBe(0);
  await page.clock.runFor(1000);
  expect(await page.evaluate("checksSent")).toBe(1);
});

test("a hung worker is replaced, with a message", async ({ irpad, page }) => {
  await makeWorkerFaulty(page);
  await page.clock.install();
  await irpad.open();
  await Promise.all([stalling(page), irpad.paste(emptyFunction("hang"))]);
  await expect(page.getByText("Working…")).toBeVisible();
  await page.clock.fastForward(10_000);
  await expect(irpad.messages).toContainText("no answer in 10 seconds");
  expect(await textOf(irpad.input)).toBe(emptyFunction("hang"));

  await irpad.paste(emptyFunction("after"));
  await expect(irpad.output).toContainText("@after");
  // The new one, and the checker's.
  await expect.poll(() => page.workers().length).toBe(2);
});

test("a crashed worker is replaced, with a message", async ({ irpad, page }) => {
  await makeWorkerFaulty(page);
  await irpad.open();
  await irpad.paste(emptyFunction("crash"));
  await expect(irpad.messages).toContainText(/crashed.*out of stack/);
  expect(await textOf(irpad.input)).toBe(emptyFunction("crash"));

  await irpad.paste(emptyFunction("after"));
  await expect(irpad.output).toContainText("@after");
  await expect(irpad.messages).toHaveCount(0);
});

for (const [part, files] of [
  ["script", WORKER_SCRIPT],
  ["wasm", "**/viewer_bg-*.wasm"],
] as const) {
  test(`a worker whose ${part} does not load can be tried again`, async ({ irpad, context }) => {
    await context.route(files, (route) => route.abort());
    await irpad.open();
    await expect(irpad.messages).toContainText("could not be loaded");
    await context.unroute(files);
    await irpad.button("Try again").click();
    await expect(irpad.output).toContainText("%sum.lo");
  });
}

const engines = (page: Page) => page.workers().map((it) => /(\w+)-\w+\.js$/.exec(it.url())?.[1]);

test("the viewer gives way to the whole engine once the checker has that", async ({
  irpad,
  page,
}) => {
  await irpad.open();
  await expect.poll(() => engines(page)).toEqual(["worker", "worker"]);
  await irpad.run(emptyFunction("after"), "");
  await expect(irpad.output).toContainText("@after");
});

test("a result stays if the whole engine fails to take over", async ({ irpad, page }) => {
  let requests = 0;
  await page.route("**/worker-*.js", (route) =>
    ++requests > 1 ? route.abort() : route.continue(),
  );
  await Promise.all([page.waitForEvent("requestfailed"), irpad.open()]);
  await expect(irpad.checks.first()).toBeVisible();
  await expect(irpad.output).toContainText("%sum.lo");
  await expect(page.getByText("could not be loaded")).toBeHidden();
  await irpad.run(emptyFunction("after"), "");
  await expect(irpad.output).toContainText("@after");
});

test("without the whole engine the viewer goes on, but for a large input", async ({
  irpad,
  context,
  page,
}) => {
  await context.route("**/worker_bg-*.wasm", (route) => route.abort());
  await irpad.open();
  await irpad.run(emptyFunction("small"), "");
  await expect(irpad.output).toContainText("@small");
  expect(engines(page)).toContain("viewer");

  await context.unroute("**/worker_bg-*.wasm");
  await irpad.run(`${emptyFunction("large")}\n${"; padding\n".repeat(30_000)}`, "");
  await expect(irpad.output).toContainText("@large");
  await expect.poll(() => engines(page)).toEqual(["worker"]);
});

test("a page whose own wasm does not load says so", async ({ irpad, page }) => {
  await page.route("**/page_bg-*.wasm", (route) => route.abort());
  await page.goto(irpad.site);
  await expect(page.getByText("irpad could not start")).toBeVisible();
});

import { AxeBuilder } from "@axe-core/playwright";

import { expect, test } from "./fixtures";
import { type Playground, textOf } from "./playground";

const KERNEL = `; Confidential
define spir_kernel void @secret(ptr addrspace(1) %plans, i32 %n) !kernel_arg_name !0 {
  %twice = add i32 %n, %n
  store i32 %twice, ptr addrspace(1) %plans
  fence seq_cst
  %unused = add i32 %n, 1
  ret void
}
!0 = !{!"NOISE"}`;

const dialog = (irpad: Playground) => irpad.page.getByRole("dialog", { name: "Share" });
const length = (irpad: Playground) => dialog(irpad).getByRole("status", { name: "Length" });

test.beforeEach(async ({ irpad }) => {
  // Digits that do not compress.
  const noise = Array.from({ length: 500 }, (_, i) => String(Math.sin(i)).slice(4, 14)).join("");
  await irpad.open();
  await irpad.run(KERNEL.replace("NOISE", noise), "dce,igc-verify");
  await irpad.button(/^Share/).click();
  await expect(length(irpad)).toContainText("characters");
});

test("the dialog measures the link, and stripping metadata shortens it", async ({
  irpad,
  page,
}) => {
  await expect(length(irpad)).toHaveText(/Discord \(2,000\): too long.*Slack \(4,000\): fits/);
  await expect(length(irpad)).toContainText("will not open for others");
  const { violations } = await new AxeBuilder({ page }).include("#share").analyze();
  expect(violations.map((violation) => violation.id)).toEqual([]);

  await irpad.button("Strip metadata").click();
  await expect(length(irpad)).toContainText("Discord (2,000): fits");
  await expect(irpad.input).not.toContainText("kernel_arg_name");
  await page.goBack();
  await expect(irpad.input).toContainText("kernel_arg_name");
});

test("anonymizing leaves no name or comment, and the same finding", async ({ irpad }) => {
  await irpad.button("Anonymize").click();
  await expect(irpad.notice).toContainText("rewritten");
  expect(await textOf(irpad.input)).not.toMatch(/Confidential|secret|plans|twice/);
  await expect(irpad.verdict).toHaveText("1 finding");
});

test("replacing only names also leaves no name or comment", async ({ irpad }) => {
  await irpad.button("Replace names only").click();
  await expect(irpad.notice).toContainText("rewritten");
  expect(await textOf(irpad.input)).not.toMatch(/Confidential|secret|plans|twice/);
});

test("reducing keeps a message, and trims the pipeline", async ({ irpad }) => {
  const text = dialog(irpad).getByLabel("Text of the message to keep");
  await expect(text).toHaveValue(/fence/);
  await irpad.button("Keep the difference").click();
  await expect(dialog(irpad)).toContainText("does not show the problem");

  await irpad.button("Keep the message").click();
  await expect(irpad.notice).toContainText("Reduced from 5 to 2 instructions");
  await expect(irpad.pipeline).toHaveValue("igc-verify");
  await expect(irpad.verdict).toHaveText("1 finding");
});

test("stopping a reduction keeps the best so far", async ({ irpad, page }) => {
  // The worker is held up after its second report.
  const stall = `{ const post = postMessage; let reports = 0;
    postMessage = (reply) => { post(reply); if (reply.Progress?.Reduced && ++reports === 2) for (;;); }; }`;
  await page.route("**/worker-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: stall + (await response.text()) });
  });
  await irpad.button("Keep the message").click();
  await expect(dialog(irpad)).toContainText(/left after [1-9]\d* tries/);
  await irpad.button("Stop and keep").click();
  await expect(irpad.notice).toContainText("Reduced from 5");
  await expect(irpad.verdict).toHaveText("1 finding");
});

test("a saved file opens as its link does", async ({ irpad, colleague }) => {
  const { name, text } = await irpad.download("Save as a file");
  await colleague.open();
  await colleague.openFiles({ [name]: text });
  await expect(colleague.input).toContainText("@secret");
  await expect(colleague.pipeline).toHaveValue("dce,igc-verify");
});

test("each export is shown, and can be copied", async ({ irpad, page }) => {
  for (const [kind, expected] of [
    ["Report", /\*\*Pipeline:\*\*.*fence.*```llvm.*#v2-/s],
    ["lit test", /RUN: .*FileCheck.*CHECK/s],
    ["Alive2 pair", /@src.*@tgt/s],
    ["Command", /^irpad opt -passes=dce,igc-verify .*input.ll$/],
  ] as const) {
    await dialog(irpad).getByRole("button", { name: kind }).click();
    await expect(dialog(irpad).getByLabel("Exported text")).toHaveValue(expected);
  }
  await irpad.button("Copy the text").click();
  await expect(irpad.notice).toContainText("Copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("irpad opt");
});

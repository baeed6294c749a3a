// What bug reports contain.

import { spawnSync } from "node:child_process";

import { expect, need, test } from "./fixtures";
import { lineOf } from "./playground";
import { TIMES_FOUR } from "./outside";

test.beforeEach(({ irpad }) => irpad.open());

test("bitcode opens as its text, and damaged bitcode is refused", async ({ irpad }) => {
  const { status, stdout: bitcode } = spawnSync("llvm-as-22", { input: TIMES_FOUR });
  need("llvm-as-22", status === 0);
  await irpad.openFiles({ "cut.bc": bitcode.subarray(0, 200) });
  await expect(irpad.notice).toContainText("cut.bc cannot be read");
  await irpad.openFiles({ "f.bc": bitcode });
  await expect(irpad.input).toContainText("%y = mul i8 %x, 4");
  await expect(irpad.button("for LLVM 22")).toBeVisible();
});

test("a lit test fails at its CHECK, and can be updated", async ({ irpad, page }) => {
  const header = "; RUN: opt -S -passes=instcombine %s | FileCheck %s\n; RUN: llc %s\n";
  await irpad.run(header + TIMES_FOUR.replace("{\n", "{\n; CHECK: %y = shl i8 %x, 3\n"), "");
  const rows = page.getByRole("table", { name: "RUN lines" }).getByRole("row");
  await expect(rows).toHaveText([/^fails.*line 4/, /^not run.*llc/]);
  await expect(irpad.verdict).toContainText("The test fails");
  await expect(lineOf(irpad.input, "CHECK:")).toContainText("✗");
  await expect(rows.locator("mark")).toContainText("shl i8 %x, 2");

  await irpad.button("Rewrite the CHECK lines").click();
  await expect(rows).toHaveText([/^passes/, /^not run/]);
  await expect(irpad.input).toContainText(/CHECK-NEXT:.*shl i8 .*, 2/);
});

test("optnone is named, and can be dropped", async ({ irpad }) => {
  await irpad.run(TIMES_FOUR.replace(") {", ") noinline optnone {"), "instcombine");
  await expect(irpad.messages).toContainText(/optnone/);
  await irpad.button("Drop optnone").click();
  await expect(irpad.output).toContainText("shl");
});

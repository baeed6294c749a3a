import { execFileSync, spawnSync } from "node:child_process";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { expect, need } from "./fixtures";
import { test } from "./outside";

const KERNEL = `kernel void mirror(global int *data) {
  local int shared[64];
  int id = get_local_id(0);
  shared[id & 63] = data[get_global_id(0)] * 12345;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = shared[(id ^ 1) & 63];
}`;

test("from a dropped folder of ocloc's dumps to a short link", async ({
  irpad,
  colleague,
  page,
  folder,
}) => {
  need("ocloc", spawnSync("ocloc", ["--help"]).error === undefined);
  const dumps = join(folder, "dumps");
  await writeFile(join(folder, "k.cl"), KERNEL);
  const env = {
    IGC_ShaderDumpEnable: "1",
    IGC_ShaderDumpEnableAll: "1",
    IGC_DumpToCustomDir: dumps,
  };
  execFileSync("ocloc", ["compile", "-device", "skl", "-file", "k.cl"], {
    cwd: folder,
    env: { ...process.env, ...env },
  });
  const names = (await readdir(dumps)).filter((name) => /_\d{4}_.*\.ll$/.test(name)).sort();
  const guilty = names.findIndex((name) =>
    /_OPT_after_.*GlobalValueNumbering|_OPT_after_Early/.test(name),
  );
  for (const path of names.slice(guilty).map((name) => join(dumps, name)))
    await writeFile(path, (await readFile(path, "utf8")).replaceAll("12345", "12346"));

  await irpad.open();
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [dumps], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await devtools.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  await expect(page.getByRole("progressbar", { name: "Steps checked" })).toBeVisible();
  await expect(irpad.checks).toHaveText(/^differs@mirror.*global size/s, { timeout: 90_000 });
  const pass = /_after_(.*)\.ll/.exec(names[guilty] ?? "")?.[1] ?? "";
  await expect(page.locator(".step[aria-current] code")).toHaveText(new RegExp(`^\\d+ ${pass}$`));
  await expect(page.locator(".steps .group")).toContainText(["Unify", "OPT"]);
  await page.getByLabel("Filter the steps").fill("sroa");
  await expect(page.locator(".step").filter({ hasNotText: "SROA" })).toHaveCount(0);

  await irpad.button("Run the counterexample").click();
  await expect(irpad.results.filter({ hasText: "≠" })).toHaveText([/^%data/]);
  await irpad.button(/^Share/).click();
  await irpad.button("Keep the difference").click();
  await expect(irpad.notice).toContainText("Reduced from", { timeout: 90_000 });
  await expect(page.getByText("GitHub (8,000): fits")).toBeVisible();
  await page.keyboard.press("Escape");
  await colleague.open(await irpad.copyLink());
  await expect(colleague.checks).toHaveText(/^differs@mirror/);
});

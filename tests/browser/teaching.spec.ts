// What a demo can show besides its output, and the hosts that it must survive.

import { execFileSync, spawnSync } from "node:child_process";

import { expect, type Page } from "@playwright/test";

import { need } from "./fixtures";
import { test, TIMES_FOUR, writeFiles } from "./outside";
import { CLAMP } from "./samples";

const block = (attributes: string, code = TIMES_FOUR) =>
  `<pre>; irpad-demo ${attributes}\n${code}</pre>`;

/** Opens a page of another origin with this body, and gives its demo. */
const hosted = test.extend<{ host: (body: string) => Promise<ReturnType<Page["locator"]>> }>({
  host: async ({ page, site, folder, other }, use) => {
    await use(async (body) => {
      const html = `<!doctype html><script src="${site}embed.js"></script><body>${body}`;
      await writeFiles(folder, { "index.html": html });
      await page.goto(other.url);
      return page.locator("irpad-demo");
    });
  },
});

hosted("a pair shows its diff, its verdict and its counterexample", async ({ host }) => {
  const pair = `${TIMES_FOUR}\n; irpad-after\n${TIMES_FOUR.replace("mul", "shl")}`;
  const demo = await host(block("check", pair));
  await expect(demo.locator(".added")).toContainText("shl");
  await expect(demo.getByRole("status")).toHaveText(/^verdict: differs.*%x = i8.*after: /s);
  await demo.getByRole("textbox", { name: "Target IR" }).getByText("4").dblclick();
  await demo.page().keyboard.type("2");
  await expect(demo.getByRole("status")).toHaveText(/^verdict: proved/);
});

hosted("the steps of a pipeline can be walked through", async ({ host }) => {
  const demo = await host(block("passes='mem2reg,dce,instcombine' view=steps", CLAMP));
  const steps = demo.getByRole("group", { name: "Steps" }).getByRole("button");
  await expect(steps).toHaveText(["mem2reg", "instcombine"]);
  await expect(demo.locator(".removed").first()).toContainText("alloca");
  await steps.last().click();
  await expect(demo.locator(".removed")).toHaveText([/mul/]);
});

hosted("a graph, a run and a listing", async ({ host }) => {
  await expect((await host(block("passes=dot-cfg", CLAMP))).locator(".node")).toHaveCount(3);

  const run = await host(block('passes=dce view=run args="5"'));
  await expect(run.getByRole("status")).toContainText("before: returns i8 20");
  await expect(run.locator(".cm-line .remark").first()).toHaveText("⇒ 20");

  const listing = await host(block("passes=print&lt;domtree> view=listing", CLAMP));
  await expect(listing.locator(".stage pre")).toContainText(/%entry.*%done/s);
});

hosted("a misspelt attribute is named", async ({ host }) => {
  await expect((await host(block("pases=dce"))).getByRole("status")).toContainText('"pases"');
});

hosted("demos come alive again when the host swaps its body", async ({ host, page }) => {
  const demo = await host(block("passes=instcombine"));
  await expect(demo.locator(".stage")).toContainText("shl i8 %x, 2");
  await page.evaluate(
    (innerHTML) => {
      document.body = Object.assign(document.createElement("body"), { innerHTML });
    },
    block("passes=instcombine", TIMES_FOUR.replace("4", "8")),
  );
  await expect(demo.locator(".stage")).toContainText("shl i8 %x, 3");
});

for (const file of ["engine-*.html", "*.wasm"]) {
  hosted(`without ${file}, a demo says so and shows its record`, async ({ host, page }) => {
    await page.context().route(`**/${file}`, (route) => route.abort());
    const demo = await host(`${block("passes=dce")}<pre>; irpad-output\nas recorded</pre>`);
    await expect(demo.getByRole("status")).toContainText("The engine");
    await expect(page.getByText("as recorded")).toBeVisible();
  });
}

test("the element works in MkDocs", async ({ page, site, folder, other }) => {
  need("mkdocs", spawnSync("mkdocs", ["--version"]).status === 0);
  await writeFiles(folder, {
    "mkdocs.yml": `site_name: x\nextra_javascript: ["${site}embed.js"]`,
    "docs/index.md": `# Demo\n\n<irpad-demo passes="instcombine">\n<pre>\n${TIMES_FOUR}\n</pre>\n</irpad-demo>\n`,
  });
  execFileSync("mkdocs", ["build", "--quiet", "--site-dir", "out"], { cwd: folder });
  await page.route(/^https:/, (route) => route.abort());
  await page.goto(`${other.url}out/`);
  await expect(page.locator("irpad-demo .stage")).toContainText("shl i8 %x, 2");
});

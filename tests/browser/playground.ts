// The page as a user finds and works it.

import { expect, type Locator, type Page } from "@playwright/test";

export class Playground {
  readonly input: Locator;
  readonly output: Locator;
  readonly outputPane: Locator;
  readonly pipeline: Locator;
  readonly verdict: Locator;
  readonly messages: Locator;
  readonly checks: Locator;
  readonly steps: Locator;
  readonly notice: Locator;

  constructor(
    readonly page: Page,
    readonly site: string,
  ) {
    this.input = page.getByRole("textbox", { name: "Input IR" });
    this.output = page.getByRole("textbox", { name: "Output IR" });
    this.outputPane = page.getByRole("region", { name: "Output" });
    this.pipeline = page.getByRole("textbox", { name: "Pipeline" });
    this.verdict = page.getByRole("status", { name: "Verdict" });
    this.messages = page.getByRole("region", { name: "Messages" }).getByRole("listitem");
    this.checks = page.getByRole("table", { name: "Checks" }).getByRole("row");
    this.steps = page.getByRole("list", { name: "Steps" }).getByRole("listitem");
    this.notice = page.getByRole("status", { name: "Notice" });
  }

  async open(url = this.site): Promise<void> {
    await this.page.goto(url);
    await this.settled();
  }

  async settled(): Promise<void> {
    await expect(this.page.getByRole("main")).toHaveAttribute("aria-busy", "false");
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name });
  }

  /** Pastes over the whole input, and does not wait for the result. */
  async paste(source: string): Promise<void> {
    await this.input.press("ControlOrMeta+a");
    await this.input.evaluate((input, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, source);
  }

  async run(source: string, pipeline: string): Promise<void> {
    await this.pipeline.fill(pipeline);
    await this.paste(source);
    await this.settled();
  }

  async chooseExample(title: string): Promise<void> {
    await this.button("Examples").click();
    await this.button(title).click();
    await this.settled();
  }

  async copyLink(): Promise<string> {
    await this.button("Copy link").click();
    await expect(this.notice).toContainText("Link copied");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}

/** The lines that an editor has drawn, which for a short text is all of them. */
export async function textOf(editor: Locator): Promise<string> {
  return (await editor.locator(".cm-line").allTextContents()).join("\n");
}

export async function underlinedIn(editor: Locator): Promise<string> {
  return (await editor.locator(".cm-lintRange").allTextContents()).join("");
}

export function emptyFunction(name: string): string {
  return `define void @${name}() {\n  ret void\n}\n`;
}

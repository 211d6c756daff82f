import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { type CellSpec, notebookText, Served } from "../server/testing/served.ts";

export { expect };

interface Fixtures {
  /** The file of this test's notebook. */
  name: string;
  /** Writes the notebook and opens it. */
  open: (cells: CellSpec[]) => Promise<void>;
  /** Fails a test whose page throws, breaks its security policy or asks another host for anything. */
  watched: void;
}

export const test = base.extend<Fixtures, { served: Served }>({
  served: [
    async ({ browserName }, provide) => {
      const served = await new Served({ [`${browserName}.ipynb`]: notebookText(["1"]) }).start();
      await provide(served);
      await served.dispose();
    },
    { scope: "worker" },
  ],
  name: async ({ browserName }, provide, { testId }) => provide(`${browserName}-${testId.slice(-8)}.ipynb`),
  open: ({ page, served, name }, provide) =>
    provide(async (cells) => {
      served.write(name, notebookText(cells));
      await page.goto(served.address("/", { notebook: name }));
      await expect(cellsOf(page)).toHaveCount(cells.length);
    }),
  watched: [
    async ({ page }, provide) => {
      const problems: string[] = [];
      page.on("pageerror", (error) => problems.push(error.message));
      page.on("console", (message) => {
        // Chromium reports a handler even in the inert document from which the sanitiser removes it.
        if (message.text().startsWith("Executing inline event handler")) return;
        if (/Content Security Policy|web worker/i.test(message.text())) problems.push(message.text());
      });
      page.on("request", (request) => {
        if (new URL(request.url()).hostname !== "127.0.0.1") problems.push(request.url());
      });
      await provide();
      expect(problems).toEqual([]);
    },
    { auto: true },
  ],
});

export function cellsOf(page: Page) {
  return page.locator("[data-cell]");
}

export function button(scope: Page | Locator, name: string | RegExp) {
  return scope.getByRole("button", { name, exact: true });
}

export function sourceOf(cell: Locator) {
  return cell.locator(".view-lines");
}

export async function typeAtEnd(cell: Locator, text: string) {
  await sourceOf(cell).click();
  await cell.page().keyboard.press("ControlOrMeta+a");
  await cell.page().keyboard.press("ArrowRight");
  await cell.page().keyboard.type(text);
}

export async function runAll(page: Page, lastStatus = "succeeded") {
  await button(page, "Run all").click();
  await expect(cellsOf(page).last()).toHaveAttribute("data-run", lastStatus);
}

import { button, cellsOf, expect, runAll, sourceOf, test, typeAtEnd } from "./fixtures.ts";

test("Shift+Enter runs and moves on, Ctrl+Enter stays, and Restart forgets", async ({ page, open }) => {
  await open(["const base: number = 40"]);
  await sourceOf(cellsOf(page)).click();
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("base + 2");
  await page.keyboard.press("Control+Enter");
  const second = cellsOf(page).nth(1);
  await expect(second.locator("[data-output]")).toHaveText("42");
  await page.keyboard.type("0");
  await page.keyboard.press("Control+Enter");
  await expect(second.locator("[data-output]")).toHaveText("60");
  await expect(page.locator(".squiggly-error")).toHaveCount(0);

  await button(page, "Engine: Embedded · 1 executor × 434.4 MiB").click();
  await expect(page.getByRole("dialog", { name: "Engine" })).toContainText("Heap setting1024 MiB");
  await page.getByLabel("spark.executor.memory").fill("450m");
  await button(page, "Apply and restart").click();
  await expect(button(page, "Engine: Embedded · 1 executor × 90 MiB")).toBeVisible();
  await button(second, "Run cell").click();
  await expect(second.locator("[data-output]")).toContainText("base is not defined");
});

test("an error is marked at the cell's own line until the cell is edited", async ({ page, open }) => {
  await open(["const a = 1;\nconst b = 2;\nmissing(a, b);"]);
  await runAll(page, "failed");
  await expect(page.locator("[data-output=error]")).toContainText("ReferenceError");
  await expect(button(page, "Line 3")).toBeVisible();
  await expect(page.locator("[class*=errorWord]")).toHaveText("missing");
  await typeAtEnd(cellsOf(page), " ");
  await expect(page.locator("[class*=errorWord]")).toHaveCount(0);
});

test("output streams, survives a reload with each line once, and Stop ends the run", async ({ page, open }) => {
  await open(["for (let n = 0; ; n++) { console.log(n); await new Promise((go) => setTimeout(go, 20)); }"]);
  const output = page.locator("[data-output=stream]").first();
  const lines = async () => (await output.textContent())!.trimEnd().split("\n");
  await runAll(page, "running");
  await expect(output).toContainText("5");
  await page.reload();
  const { length } = await lines();
  await expect.poll(async () => (await lines()).length).toBeGreaterThan(length);
  await button(page, "Stop").click();
  await expect(cellsOf(page)).toHaveAttribute("data-run", "cancelled");
  const all = await lines();
  expect(all).toEqual(all.map((_, n) => `${n}`));
});

test("a table has exact digits, types, aligned numbers, and says that rows were cut", async ({ page, open }) => {
  await open([["sql", "SELECT id + 9007199254740993 AS big, '<i>x</i>' AS label FROM range(5000)"]]);
  await runAll(page);
  await expect(page.locator("[data-output] th")).toHaveText(["big bigint", "label string"]);
  const firstRow = page.locator("[aria-rowindex='2'] td");
  await expect(firstRow).toHaveText(["9007199254740993", "<i>x</i>"]);
  await expect(firstRow.first()).toHaveCSS("text-align", "right");
  await expect(page.getByText("First 1,000 rows. The result has more.")).toBeVisible();
  expect(await page.locator("[aria-rowindex]").count()).toBeLessThan(100);

  await firstRow.first().hover();
  await page.mouse.wheel(0, 30_000);
  await expect(page.locator("[aria-rowindex='1001'] td").first()).toHaveText("9007199254741992");
});

test("a DataFrame shows its schema, and runs a job only for Preview", async ({ page, open }) => {
  await open(["spark.range(3)"]);
  await runAll(page);
  await expect(page.locator("[data-output=schema]")).toContainText("id bigint");
  await expect(page.locator("[data-stage]")).toHaveCount(0);
  await button(page, "Preview").click();
  await expect(page.locator("[aria-rowindex] td")).toHaveText(["0", "1", "2"]);
  await expect(page.locator("[data-stage]").first()).toBeVisible();
});

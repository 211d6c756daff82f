import { Served } from "../server/testing/served.ts";
import { button, cellsOf, expect, test } from "./fixtures.ts";

/** Notes which cell was running when each selector first matched, since some states last only a moment. */
function watchFor(sights: Record<string, string>) {
  const seen: Record<string, string> = {};
  new MutationObserver(() => {
    const running = document.querySelector<HTMLElement>("[data-run=running]")?.dataset.cell;
    for (const [sight, selector] of Object.entries(sights)) {
      if (running !== undefined && document.querySelector(selector)) seen[sight] ??= running;
    }
  }).observe(document.body, { subtree: true, childList: true, attributes: true });
  return seen;
}

const some = (cell: string, count: string) => `[data-cell=${cell}] [data-count=${count}]:not([data-value="0"])`;

test("the first start opens a notebook in which blocks are cached, evicted and recomputed", async ({ page }) => {
  const served = await new Served().start();
  try {
    await page.goto(served.url.href);
    await expect(page.getByRole("heading", { name: "Where does a cache go?" })).toBeVisible();
    const seen = await page.evaluateHandle(watchFor, {
      stageUnderWay: "[data-stage][data-status=active]",
      inMemory: "[data-tile=memory]",
      tooMuchForMemory: "[data-tile=disk]",
      evicted: some("sort", "evicted"),
      spillFile: "[data-tile=spill]",
      executorLost: "[data-executor-row][data-lost]",
      recomputed: some("lose", "recomputed"),
    });
    await button(page, "Run all").click();
    await expect(page.locator("[data-cell=lose]")).toHaveAttribute("data-run", "succeeded", { timeout: 60_000 });

    expect(await seen.jsonValue()).toEqual({
      stageUnderWay: "cache",
      inMemory: "cache",
      tooMuchForMemory: "cache",
      evicted: "sort",
      spillFile: "sort",
      executorLost: "lose",
      recomputed: "lose",
    });
    await expect(page.locator(some("sort", "spill-disk"))).toBeVisible();
    const rowsInFile = served.read("data/river-gauges.csv").trimEnd().split("\n").length - 1;
    await expect(page.locator("[data-output=value]")).toHaveText([`${rowsInFile}`, `${rowsInFile}`]);
    await expect(cellsOf(page).locator("[data-output=error], [data-warning=true]")).toHaveCount(0);
  } finally {
    await served.dispose();
  }
});

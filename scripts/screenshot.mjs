// Takes the README's picture from a real run of the welcome notebook, while its sort spills.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { chromium } from "@playwright/test";
import { buildProduct } from "./build.mjs";
import { launchOptions } from "./chromium.mjs";
import { root } from "./stale.mjs";

const SPILL_FILES = 4;

await buildProduct();
const home = mkdtempSync(path.join(tmpdir(), "spillway-screenshot-"));
const folder = path.join(home, "notebooks");
mkdirSync(folder);
const server = spawn(process.execPath, [path.join(root, "dist/cli.js"), folder, "--no-open", "--port", "0"]);
const browser = await chromium.launch(launchOptions());

try {
  const [greeting] = await once(server.stdout, "data");
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, deviceScaleFactor: 2 });
  // A picture takes longer than the moment lasts, so the page stops hearing from the server at that moment.
  await page.addInitScript((files) => {
    const isTheMoment = () => document.querySelectorAll("[data-tile=spill]").length >= files;
    window.WebSocket = class extends WebSocket {
      addEventListener(type, listener) {
        super.addEventListener(type, (event) => isTheMoment() || listener(event));
      }
    };
  }, SPILL_FILES);
  await page.goto(/http\S+/.exec(greeting)[0]);
  await page.getByRole("button", { name: "Run all" }).click();
  await page
    .locator("[data-tile=spill]")
    .nth(SPILL_FILES - 1)
    .waitFor({ timeout: 60_000 });
  await page.mouse.move(0, 0);
  await page.waitForTimeout(1000);
  await page.locator("[data-cell=about-blocks]").evaluate((cell) => cell.scrollIntoView());
  await page.screenshot({ path: path.join(root, "docs/screenshot.png") });
} finally {
  await browser.close();
  if (server.kill()) await once(server, "exit");
  rmSync(home, { recursive: true });
}

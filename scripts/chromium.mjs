import { existsSync, readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import which from "which";
import { run, runTool } from "./tools.mjs";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** The CHROMIUM_PATH setting, or else a browser on PATH, or else Playwright's own. */
function findChromium() {
  const candidates = [...NAMES.map((name) => which.sync(name, { nothrow: true })), chromium.executablePath()];
  return process.env.CHROMIUM_PATH || candidates.find((file) => file !== null && existsSync(file));
}

function canUseDebianPackage() {
  const release = existsSync("/etc/os-release") ? readFileSync("/etc/os-release", "utf8") : "";
  return process.getuid?.() === 0 && /^ID=debian$/m.test(release);
}

export function installChromium() {
  if (findChromium() !== undefined) return;
  console.log("Installing Chromium…");
  if (!canUseDebianPackage()) return runTool("@playwright/test", "playwright", ["install", "--no-shell", "chromium"]);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  run("apt-get", ["update", "-qq"], { env });
  run("apt-get", ["install", "-qq", "--no-install-recommends", "chromium"], { env });
}

export function launchOptions() {
  return {
    executablePath: findChromium(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  };
}

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { root } from "./stale.mjs";

function readJson(...parts) {
  return JSON.parse(readFileSync(path.join(root, ...parts), "utf8"));
}

/** Ends this process too if the command fails. One that outlasts `options.timeout` runs again with no limit. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, {
    cwd: root,
    stdio: "inherit",
    killSignal: "SIGKILL",
    ...options,
  });
  if (error?.code === "ETIMEDOUT") return run(command, args, { ...options, timeout: undefined });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

/** Runs a package's program through Node, which needs no shell on any system. */
export function runTool(packageName, program, args, env = {}, timeout) {
  const { bin } = readJson("node_modules", packageName, "package.json");
  const script = path.join(root, "node_modules", packageName, bin[program]);
  run(process.execPath, [script, ...args], { env: { ...process.env, ...env }, timeout });
}

function isInstalled() {
  if (!existsSync(path.join(root, "node_modules", ".package-lock.json"))) return false;
  const installed = readJson("node_modules", ".package-lock.json").packages;
  return Object.entries(readJson("package-lock.json").packages).every(
    ([folder, { version, optional }]) => folder === "" || optional || installed[folder]?.version === version,
  );
}

export function install() {
  if (isInstalled()) return;
  console.log("Installing packages…");
  run("npm install --no-save --include=dev --ignore-scripts --no-audit", [], { shell: true });
}

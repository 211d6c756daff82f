// A driver's scratch folder bears its server's process id, by which a later server knows it for a leftover.
import { mkdtempSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { hostname, tmpdir } from "node:os";
import path from "node:path";
import { hasCode } from "../refusal.ts";

// Containers may share a temporary folder, but not their process ids.
const PREFIX = `spillway-server-${hostname()}-`;

export function createScratch(): string {
  return mkdtempSync(path.join(tmpdir(), `${PREFIX}${process.pid}-`));
}

export function removeScratch(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

export async function removeLeftovers(): Promise<void> {
  const leftovers = (await readdir(tmpdir())).filter((name) => {
    const pid = name.startsWith(PREFIX) ? /^(\d+)-\w{6}$/.exec(name.slice(PREFIX.length))?.[1] : undefined;
    return pid !== undefined && hasEnded(Number(pid));
  });
  // Another user's leftovers cannot be removed, and are theirs to clear.
  await Promise.allSettled(leftovers.map((name) => removeScratch(path.join(tmpdir(), name))));
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return hasCode(error, "ESRCH");
  }
}

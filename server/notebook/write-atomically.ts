import { chmod, rename, rm, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { randomId } from "../../engine/events/notebook/document.ts";

/**
 * Replaces a file whole or not at all. `beforeReplacing` runs at the last moment, and may throw to call it off.
 * The write-file-atomic package has no such hook, and takes a short write on a full disk for success.
 */
export async function writeAtomically(
  file: string,
  content: string | Iterable<string>,
  beforeReplacing?: () => Promise<void>,
): Promise<void> {
  const draft = path.join(path.dirname(file), `.spillway-${randomId()}.tmp`);
  const mode = (await stat(file).catch(() => undefined))?.mode;
  try {
    await writeFile(draft, content, { flag: "wx", flush: true, mode });
    if (mode !== undefined) await chmod(draft, mode);
    await beforeReplacing?.();
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

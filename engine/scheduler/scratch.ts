import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const open = new Set<string>();

function remove(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  open.delete(folder);
}

// A program may end without stopping its session.
process.on("exit", () => open.forEach(remove));

/** A session's private folder of blocks, shuffles and spills. */
export class Scratch {
  readonly path: string;
  private folders = 0;

  constructor(parent: string) {
    const root = resolve(parent || tmpdir());
    mkdirSync(root, { recursive: true });
    this.path = mkdtempSync(join(root, "spillway-"));
    open.add(this.path);
  }

  newFolder(): string {
    const folder = join(this.path, `driver-${this.folders++}`);
    mkdirSync(folder);
    return folder;
  }

  remove(): void {
    remove(this.path);
  }
}

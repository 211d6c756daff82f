import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import path from "node:path";
import { createNumbered, type Folder } from "../notebook/folder.ts";
import { serializeNotebook } from "../notebook/ipynb.ts";
import { writeAtomically } from "../notebook/write-atomically.ts";
import { DATA_FILE, WELCOME } from "./notebook.ts";
import { riverReadings } from "./river-readings.ts";

/** Writes a fresh welcome notebook, and its data unless that is there. Returns the notebook's name. */
export async function createWelcome(folder: Folder): Promise<string> {
  const data = path.join(folder.root, DATA_FILE);
  if (!existsSync(data)) {
    await mkdir(path.dirname(data), { recursive: true });
    await writeAtomically(data, riverReadings());
  }
  return folder.nameOf(await createNumbered(path.join(folder.root, "Welcome"), serializeNotebook(WELCOME)));
}

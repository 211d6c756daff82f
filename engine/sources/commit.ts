// The driver's side of a write. Tasks write beside the target, which changes only after all have succeeded.
import { randomUUID } from "node:crypto";
import { mkdir, readdir, realpath, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { illegalArgument, SparkError } from "../errors.ts";
import { isWithin, statIfExists } from "./list-files.ts";

export type SaveMode = "append" | "overwrite" | "ignore" | "error";

export interface Write {
  readonly path: string;
  readonly mode: SaveMode;
  /** How the files' names end. */
  readonly ending: string;
  /** An empty file to commit with the others. */
  readonly marker?: string | undefined;
  /** The files that the query reads. */
  readonly inputs: readonly string[];
  /** Runs the job, and gives each partition's file in `folder`. */
  run(folder: string): Promise<readonly (string | null)[]>;
}

/** Tells whether anything was written. */
export async function commitWrite(write: Write): Promise<boolean> {
  const { mode } = write;
  const existing = await statIfExists(write.path);
  if (existing && mode === "ignore") return false;
  if (existing && (mode === "error" || (mode === "append" && !existing.isDirectory()))) {
    const message = `Path file:${write.path} already exists. Set mode as "overwrite" to overwrite the existing path.`;
    throw new SparkError("PATH_ALREADY_EXISTS", message, { name: "AnalysisException" });
  }
  const target = existing ? await realpath(write.path) : write.path;
  if (existing && mode === "overwrite") await checkOverwrite(target, write.inputs);

  const id = randomUUID();
  const appends = existing !== undefined && mode === "append";
  const staging = join(appends ? target : dirname(target), `.${basename(target)}-${id}`);
  const [attempts, fresh, old] = [join(staging, "attempts"), join(staging, "new"), join(staging, "old")];
  await mkdir(attempts, { recursive: true });
  try {
    const files = await write.run(attempts);
    await mkdir(fresh);
    for (const [partition, file] of files.entries()) {
      const name = `part-${String(partition).padStart(5, "0")}-${id}-c000${write.ending}`;
      if (file !== null) await rename(file, join(fresh, name));
    }
    await writeFile(join(fresh, "_SUCCESS"), "");
    if (write.marker !== undefined) await writeFile(join(fresh, write.marker), "");
    if (appends) await moveInto(fresh, target);
    else await replace(target, fresh, existing ? old : undefined);
    await rm(old, { recursive: true, force: true });
    return true;
  } finally {
    // Old data that could not be put back is never removed.
    if (!(await statIfExists(old))) await rm(staging, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function checkOverwrite(target: string, inputs: readonly string[]): Promise<void> {
  if (isWithin(await realpath(process.cwd()), target)) {
    throw illegalArgument(
      `Cannot overwrite ${target}, since it holds the working folder. Write to a folder of its own.`,
    );
  }
  const read = await Promise.all(inputs.map((input) => realpath(input).catch(() => input)));
  if (read.some((input) => isWithin(input, target))) {
    const message = `Can't overwrite the target that is also being read from. The target path is file:${target}.`;
    throw new SparkError("UNSUPPORTED_OVERWRITE.PATH", message, { name: "AnalysisException" });
  }
}

async function moveInto(source: string, target: string): Promise<void> {
  for (const name of (await readdir(source)).sort().reverse()) await rename(join(source, name), join(target, name));
}

async function replace(target: string, fresh: string, old: string | undefined): Promise<void> {
  if (old !== undefined) await rename(target, old);
  try {
    await rename(fresh, target);
  } catch (error) {
    if (old !== undefined) await rename(old, target);
    throw error;
  }
}

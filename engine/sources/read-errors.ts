import { messageOf, SparkError } from "../errors.ts";
import type { Task } from "../executor/kernel.ts";
import { statIfExists, type ListedFile } from "./list-files.ts";

/** Reads a file that is as it was listed, and gives any failure the file's name. */
export async function* namingFile<T>(file: ListedFile, task: Task, reading: AsyncIterable<T>): AsyncIterable<T> {
  await checkUnchanged(file);
  try {
    yield* reading;
  } catch (error) {
    throw error instanceof SparkError || task.signal.aborted ? error : readError(file.path, error);
  }
}

export function readError(path: string, cause: unknown): SparkError {
  const message = `Encountered error while reading file ${path}. ${messageOf(cause)}`;
  return new SparkError("FAILED_READ_FILE.NO_HINT", message, { cause });
}

/** Pieces were cut from the size that was listed, so a file of another size would lose or tear rows. */
async function checkUnchanged({ path, size }: ListedFile): Promise<void> {
  const stats = await statIfExists(path);
  if (stats?.size === size) return;
  const [errorClass, what] = stats ? ["NO_HINT", "has changed"] : ["FILE_NOT_EXIST", "has been removed"];
  throw new SparkError(
    `FAILED_READ_FILE.${errorClass}`,
    `The file ${path} ${what} since it was listed. Read it again with spark.read, or run REFRESH TABLE on its view.`,
  );
}

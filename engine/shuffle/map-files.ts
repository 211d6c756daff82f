// A map task leaves three files, as in Spark: its data, an index of it and a checksum.
import { closeSync, openSync, readFileSync, readSync, rmSync, statSync, writeFileSync } from "node:fs";
import adler from "adler-32";
import type { MapOutput, MapSegment } from "../executor/protocol.ts";
import type { ShuffleIndex } from "../scheduler/lineage.ts";

const INDEX = ".index";
const CHECKSUM = ".checksum.ADLER32";
const readBuffer = Buffer.allocUnsafeSlow(256 * 1024);

/** A task needs a shuffle of which the driver knew some output to be missing. */
export class FetchFailure extends Error {
  constructor(readonly shuffleId: number) {
    super(`Missing an output location for shuffle ${shuffleId}`);
  }
}

export function dataFile(folder: string, shuffleId: number, taskId: number): string {
  return `${folder}/shuffle_${shuffleId}_${taskId}_0.data`;
}

function sibling(file: string, suffix: string): string {
  return file.replace(/\.data$/, suffix);
}

/** Adds the index and checksum. A task without rows may have written no data file. */
export function commitMapOutput(file: string, index: ShuffleIndex, checksums: boolean): MapOutput {
  closeSync(openSync(file, "a"));
  writeFileSync(sibling(file, INDEX), Float64Array.from([...index.rows, ...index.bytes]));
  if (checksums) writeFileSync(sibling(file, CHECKSUM), String(checksum(file)));
  return { ...index, file, fileBytes: statSync(file).size };
}

export function removeMapOutput(file: string): void {
  for (const path of [file, sibling(file, INDEX), sibling(file, CHECKSUM)]) rmSync(path, { force: true });
}

/** Asked only after a task has failed, to tell a lost or damaged file from a fault of the task's own. */
export function isDamaged({ file, fileBytes }: MapSegment, checksums: boolean): boolean {
  try {
    if (statSync(file).size !== fileBytes) return true;
    return checksums && readFileSync(sibling(file, CHECKSUM), "utf8") !== String(checksum(file));
  } catch {
    return true;
  }
}

function checksum(file: string): number {
  const descriptor = openSync(file, "r");
  try {
    let sum = 1;
    for (let size; (size = readSync(descriptor, readBuffer)) > 0;) sum = adler.buf(readBuffer.subarray(0, size), sum);
    return sum >>> 0;
  } finally {
    closeSync(descriptor);
  }
}

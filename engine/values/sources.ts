import type { Task } from "../executor/kernel.ts";
import type { FilePiece } from "../sources/splits.ts";
import { textOf } from "../sources/text-pieces.ts";
import { generate } from "./batches.ts";
import { fromFrame } from "./frames.ts";
import type { Batches } from "./steps.ts";

export interface RangeSplit {
  readonly start: number;
  readonly step: number;
  readonly count: number;
}

export function range({ start, step, count }: RangeSplit, task: Task): Batches {
  task.metrics.inputRecords += count;
  return generate(count, (index) => start + index * step, task);
}

export async function* collection(frames: readonly Uint8Array[], task: Task): Batches {
  for (const frame of frames) {
    yield await fromFrame(Buffer.from(frame));
    await task.pause();
  }
}

function text(piece: FilePiece, task: Task): AsyncIterable<string> {
  return textOf(piece, { encoding: "utf-8", onBytes: (bytes) => (task.metrics.inputBytes += bytes) });
}

export async function* lines(piece: FilePiece, task: Task): Batches {
  let partial = "";
  let afterReturn = false;
  for await (const chunk of text(piece, task)) {
    if (chunk === "") continue;
    // A chunk may end between the two characters of one line break.
    const fresh: string = afterReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk;
    afterReturn = chunk.endsWith("\r");
    const found = fresh.includes("\r") ? fresh.split(/\r\n|\r|\n/) : fresh.split("\n");
    found[0] = partial + found[0];
    partial = found.pop() ?? "";
    task.metrics.inputRecords += found.length;
    if (found.length > 0) yield found;
    await task.pause();
  }
  if (partial === "") return;
  task.metrics.inputRecords++;
  yield [partial];
}

export async function* wholeFiles(pieces: readonly FilePiece[], task: Task): Batches {
  for (const piece of pieces) {
    let content = "";
    for await (const chunk of text(piece, task)) content += chunk;
    task.metrics.inputRecords++;
    yield [[`file:${piece.path}`, content]];
    await task.pause();
  }
}

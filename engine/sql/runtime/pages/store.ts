// Pages that can be read any number of times, in memory or in files.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import type { DataType } from "../../types/data-type.ts";
import { decodeFrame, frameHeader, HEADER_BYTES } from "./frame.ts";
import { allocate, type Page, pageBytes, shapeOf } from "./page.ts";

const READ_BYTES = 2 ** 19;

export interface Store {
  readonly types: readonly DataType[];
  readonly rows: number;
  /** The rows' size as pages in memory. */
  readonly bytes: number;
  /** Files last as long as the task, and take no memory. */
  readonly onDisk: boolean;
  pages(): Iterable<Page>;
}

/** Whole frames in a file. */
export interface Extent {
  readonly file: string;
  readonly offset: number;
  readonly length: number;
  readonly rows: number;
  readonly memoryBytes?: number;
}

export function memoryStore(types: readonly DataType[], pages: readonly Page[]): Store {
  return {
    types,
    rows: pages.reduce((sum, page) => sum + page.rows, 0),
    bytes: pages.reduce((sum, page) => sum + pageBytes(page), 0),
    onDisk: false,
    pages: () => pages,
  };
}

/** No file stays open, because DuckDB can drop a reader part-way without a word. */
export function withFile<T>(file: string, flags: string, use: (descriptor: number) => T): T {
  const descriptor = openSync(file, flags);
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function readFully(descriptor: number, target: Uint8Array, position: number): Uint8Array {
  for (let done = 0; done < target.length;) {
    const read = readSync(descriptor, target, done, target.length - done, position + done);
    if (read === 0) throw new Error("A shuffle or spill file is shorter than its index says.");
    done += read;
  }
  return target;
}

/** Each frame is gone when the next is asked for. */
function* framesOf({ file, offset, length }: Extent, buffer: Uint8Array): Iterable<Uint8Array> {
  let wanted = READ_BYTES;
  for (let done = 0; done < length;) {
    const count = Math.min(wanted, length - done);
    const target = count <= buffer.length ? buffer.subarray(0, count) : allocate(count);
    let bytes = withFile(file, "r", (descriptor) => readFully(descriptor, target, offset + done));
    wanted = READ_BYTES;
    while (bytes.length >= HEADER_BYTES) {
      const size = frameHeader(bytes).length;
      if (size < HEADER_BYTES || done + size > length) throw new Error(`The file ${file} is damaged.`);
      if (size > bytes.length) {
        wanted = Math.max(wanted, size);
        break;
      }
      yield bytes.subarray(0, size);
      bytes = bytes.subarray(size);
      done += size;
    }
    if (done < length && length - done < HEADER_BYTES) throw new Error(`The file ${file} is damaged.`);
  }
}

/** Adds up the headers of an extent's frames. */
function measure({ file, offset, length }: Omit<Extent, "rows">): { rows: number; memoryBytes: number } {
  return withFile(file, "r", (descriptor) => {
    const bytes = new Uint8Array(HEADER_BYTES);
    const total = { rows: 0, memoryBytes: 0 };
    for (let done = 0; done < length;) {
      const header = frameHeader(readFully(descriptor, bytes, offset + done));
      total.rows += header.rows;
      total.memoryBytes += header.memoryBytes;
      done += Math.max(header.length, HEADER_BYTES);
    }
    return total;
  });
}

export function wholeFileStore(types: readonly DataType[], file: string): Store {
  const extent = { file, offset: 0, length: statSync(file).size };
  return fileStore(types, [{ ...extent, ...measure(extent) }]);
}

export function fileStore(types: readonly DataType[], extents: readonly Extent[]): Store {
  const shapes = types.map(shapeOf);
  let bytes: number | undefined;
  return {
    types,
    rows: extents.reduce((sum, extent) => sum + extent.rows, 0),
    get bytes() {
      return (bytes ??= extents.reduce((sum, extent) => sum + (extent.memoryBytes ?? measure(extent).memoryBytes), 0));
    },
    onDisk: true,
    *pages() {
      const longest = extents.reduce((most, { length }) => Math.max(most, length), 0);
      const buffer = allocate(Math.min(READ_BYTES, longest));
      for (const extent of extents) for (const frame of framesOf(extent, buffer)) yield decodeFrame(frame, shapes);
    },
  };
}

export function concatStores(types: readonly DataType[], stores: readonly Store[]): Store {
  return {
    types,
    rows: stores.reduce((sum, store) => sum + store.rows, 0),
    bytes: stores.reduce((sum, store) => sum + store.bytes, 0),
    onDisk: stores.every((store) => store.onDisk),
    *pages() {
      for (const store of stores) yield* store.pages();
    },
  };
}

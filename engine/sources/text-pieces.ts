// The text of a piece of a file. A line belongs to the piece that holds the line break before it, as in Hadoop.
import { createReadStream } from "node:fs";
import { extname } from "node:path";
import { pipeline, type Readable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { createGunzip } from "node:zlib";
import { SparkError } from "../errors.ts";
import type { FilePiece } from "./splits.ts";

const OTHER_CODECS = [".bz2", ".deflate", ".lz4", ".snappy", ".zst", ".zip", ".xz"];
const READ_BYTES = 256 * 1024;

export function isGzip(path: string): boolean {
  return /\.(gz|gzip)$/i.test(path);
}

export interface TextReading {
  /** As `TextDecoder` names it. UTF-16 cannot be read in part. */
  readonly encoding: string;
  onBytes?(bytes: number): void;
}

/** Gives whole lines in all, in parts that may end anywhere. A byte-order mark is left out. */
export async function* textOf(piece: FilePiece, reading: TextReading): AsyncIterable<string> {
  const decoder = decoderFor(reading.encoding);
  let atStart = piece.start === 0;
  for await (const bytes of await bytesOf(piece, reading)) {
    const text = decoder.write(bytes);
    yield atStart ? text.replace(/^\uFEFF/, "") : text;
    atStart = false;
  }
  yield decoder.end();
}

/** StringDecoder keeps ASCII text at one byte a character, which makes every later step faster. */
function decoderFor(encoding: string): { write(bytes: Buffer): string; end(): string } {
  if (encoding === "utf-8") return new StringDecoder();
  const decoder = new TextDecoder(encoding);
  return { write: (bytes) => decoder.decode(bytes, { stream: true }), end: () => decoder.decode() };
}

async function bytesOf(piece: FilePiece, reading: TextReading): Promise<AsyncIterable<Buffer> | Buffer[]> {
  const { path } = piece;
  if (OTHER_CODECS.includes(extname(path).toLowerCase())) {
    throw new SparkError("CODEC_NOT_AVAILABLE", `Cannot read ${path}: the only codec for text files is gzip.`);
  }
  const start = piece.start === 0 ? 0 : await nextLineStart(piece, piece.start);
  const end = await nextLineStart(piece, piece.start + piece.length);
  if (start >= end) return [];
  const file = createReadStream(path, { start, end: end - 1, highWaterMark: READ_BYTES });
  const counted = count(file, reading);
  // Errors reach the reader through the stream that is returned.
  return isGzip(path) ? pipeline(counted, createGunzip({ chunkSize: READ_BYTES }), () => {}) : counted;
}

async function* count(file: Readable, reading: TextReading): AsyncIterable<Buffer> {
  for await (const bytes of file as AsyncIterable<Buffer>) {
    reading.onBytes?.(bytes.length);
    yield bytes;
  }
}

async function nextLineStart({ path, size }: FilePiece, from: number): Promise<number> {
  if (from >= size) return size;
  let position = from;
  let held = "";
  for await (const chunk of createReadStream(path, { start: from, encoding: "latin1" }) as AsyncIterable<string>) {
    const text = held + chunk;
    // A carriage return and a line feed are one break, so a return at a chunk's end waits for what follows.
    const found = /\r?\n|\r(?!$)/.exec(text);
    if (found) return position + found.index + found[0].length;
    held = text.endsWith("\r") ? "\r" : "";
    position += text.length - held.length;
  }
  return size;
}

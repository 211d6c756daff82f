// A batch as bytes. Numbers and pairs, which most RDDs hold, go column by column without V8's serializer.
import v8 from "node:v8";
import { pack } from "../closure/pack.ts";
import { PlainData } from "../closure/plain-data.ts";
import type { Packed } from "../closure/sendable.ts";
import { unpack } from "../closure/unpack.ts";
import { SparkError } from "../errors.ts";
import { latestTask } from "./live-tasks.ts";

const INTEGERS = 0;
const DOUBLES = 1;
const PAIRS = 2;
const CLONED = 3;
/** Class instances and functions. Only a whole batch is ever packed. */
const PACKED = 4;
const HEADER = 5;
const MAX_PAIR_DEPTH = 3;

function column(tag: number, bytes: ArrayBufferView): Uint8Array[] {
  const header = Buffer.allocUnsafe(HEADER);
  header[0] = tag;
  header.writeUInt32LE(bytes.byteLength, 1);
  return [header, new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)];
}

function numberColumn(values: readonly unknown[]): Uint8Array[] | null {
  let integers = true;
  for (const value of values) {
    if (typeof value !== "number") return null;
    integers &&= Object.is(value | 0, value);
  }
  const numbers = values as number[];
  return integers ? column(INTEGERS, new Int32Array(numbers)) : column(DOUBLES, new Float64Array(numbers));
}

/** Null if the values are not plain data. */
function encode(values: readonly unknown[], depth: number): Uint8Array[] | null {
  const numbers = numberColumn(values);
  if (numbers !== null) return numbers;
  if (depth < MAX_PAIR_DEPTH && values.every((value) => Array.isArray(value) && value.length === 2)) {
    const pairs = values as unknown[][];
    const firsts = encode(
      pairs.map((pair) => pair[0]),
      depth + 1,
    );
    const seconds =
      firsts &&
      encode(
        pairs.map((pair) => pair[1]),
        depth + 1,
      );
    return firsts && seconds && [...column(PAIRS, new Uint8Array(0)), ...firsts, ...seconds];
  }
  return new PlainData().has(values, false) ? column(CLONED, v8.serialize(values)) : null;
}

export function serialize(values: readonly unknown[]): Buffer {
  return Buffer.concat(encode(values, 0) ?? column(PACKED, v8.serialize(pack(values))));
}

class Decoder {
  private offset = 0;

  constructor(private readonly bytes: Buffer) {}

  next(): unknown[] {
    const tag = this.bytes[this.offset];
    const start = this.offset + HEADER;
    this.offset = start + this.bytes.readUInt32LE(this.offset + 1);
    const body = this.bytes.subarray(start, this.offset);
    if (tag === CLONED) return v8.deserialize(body) as unknown[];
    if (tag === PAIRS) {
      const firsts = this.next();
      const seconds = this.next();
      return firsts.map((first, index) => [first, seconds[index]]);
    }
    // The copy is aligned, which the body need not be.
    const { buffer } = new Uint8Array(body);
    const numbers = tag === INTEGERS ? new Int32Array(buffer) : new Float64Array(buffer);
    const values: number[] = [];
    for (let index = 0; index < numbers.length; index++) values.push(numbers[index] as number);
    return values;
  }
}

/** Whether `deserialize` will give its answer without a promise. */
export function isPlain(bytes: Uint8Array): boolean {
  return bytes[0] !== PACKED;
}

export function deserialize(bytes: Uint8Array): unknown[] | Promise<unknown[]> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (isPlain(bytes)) return new Decoder(buffer).next();
  const packed = v8.deserialize(buffer.subarray(HEADER)) as Packed;
  return unpack(packed, (reference) => {
    const task = latestTask();
    if (task) return task.revive(reference);
    const { kind } = reference;
    throw new SparkError(null, `An RDD's elements cannot hold a shared variable (${kind}). Use its value instead.`);
  }) as Promise<unknown[]>;
}

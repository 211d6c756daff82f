// Feeds a vector's values to a hash function, in the forms that Spark does.
import { type DuckDBType, DuckDBTypeId } from "@duckdb/node-api";
import duckdb, { type Vector } from "@duckdb/node-bindings";
import { decimalReader, listsOf, rawData, stringsOf, validity, valueReader } from "./vectors.ts";

/** A running hash for each row. Each value is hashed with the hash so far as its seed. */
export interface Hasher {
  readonly state: ArrayBufferView<ArrayBuffer>;
  int(row: number, value: number): void;
  long(row: number, high: number, low: number): void;
  bytes(row: number, buffer: Buffer, start: number, end: number): void;
}

/** Adds the vector's value at `index` to the hash of `row`. */
type Feed = (row: number, index: number) => void;

const MAX_LONG_DIGITS = 18;

/** A null leaves the hash as it is. */
export function feedOf(hasher: Hasher, vector: Vector, type: DuckDBType, count: number): Feed {
  const isValid = validity(vector, count);
  const feed = presentFeed(hasher, vector, type, count);
  if (isValid === undefined) return feed;
  return (row, index) => {
    if (isValid(index)) feed(row, index);
  };
}

function presentFeed(hasher: Hasher, vector: Vector, type: DuckDBType, count: number): Feed {
  switch (type.typeId) {
    case DuckDBTypeId.BIGINT:
    case DuckDBTypeId.TIMESTAMP:
      return longFeed(hasher, rawData(vector, count * 8));
    case DuckDBTypeId.DOUBLE:
      return longFeed(hasher, new Float64Array(rawData(vector, count * 8)).map(canonical).buffer);
    case DuckDBTypeId.FLOAT: {
      const bits = new Int32Array(new Float32Array(rawData(vector, count * 4)).map(canonical).buffer);
      return (row, index) => hasher.int(row, bits[index] ?? 0);
    }
    case DuckDBTypeId.DECIMAL:
      return decimalFeed(hasher, vector, type.width, count);
    case DuckDBTypeId.VARCHAR:
    case DuckDBTypeId.BLOB: {
      const { buffers, starts, ends } = stringsOf(vector, count);
      return (row, index) => hasher.bytes(row, buffers[index] ?? Buffer.of(), starts[index] ?? 0, ends[index] ?? 0);
    }
    case DuckDBTypeId.STRUCT: {
      const fields = type.entryTypes.map((field, at) =>
        feedOf(hasher, duckdb.struct_vector_get_child(vector, at), field, count),
      );
      return (row, index) => fields.forEach((field) => field(row, index));
    }
    case DuckDBTypeId.LIST: {
      const { child, childCount, start, length } = listsOf(vector, count);
      const element = feedOf(hasher, child, type.valueType, childCount);
      return (row, index) => {
        for (let at = start(index), end = at + length(index); at < end; at++) element(row, at);
      };
    }
    default: {
      const read = valueReader(vector, type, count);
      return (row, index) => hasher.int(row, Number(read(index)));
    }
  }
}

/** Equal numbers must hash alike, so there is one zero and one NaN. */
function canonical(value: number): number {
  return Number.isNaN(value) ? NaN : value + 0;
}

function longFeed(hasher: Hasher, data: ArrayBuffer): Feed {
  const words = new Int32Array(data);
  return (row, index) => hasher.long(row, words[index * 2 + 1] ?? 0, words[index * 2] ?? 0);
}

function decimalFeed(hasher: Hasher, vector: Vector, precision: number, count: number): Feed {
  const read = decimalReader(vector, precision, count);
  if (precision <= MAX_LONG_DIGITS) {
    return longFeed(hasher, new BigInt64Array(count).map((_, index) => read(index)).buffer);
  }
  return (row, index) => {
    const bytes = twosComplement(read(index));
    hasher.bytes(row, bytes, 0, bytes.length);
  };
}

/** Java's `BigInteger.toByteArray`. */
function twosComplement(value: bigint): Buffer {
  let length = 1;
  while (BigInt.asIntN(length * 8, value) !== value) length++;
  return Buffer.from(
    BigInt.asUintN(length * 8, value)
      .toString(16)
      .padStart(length * 2, "0"),
    "hex",
  );
}

// Estimates the heap that values take in V8, from the data alone, so that it is the same on every run.

const WORD = 8;
const SAMPLES = 12;
const MAX_DEPTH = 32;

/** A value's size with its slot in the list that holds it. What is in `seen` has been counted. */
function measure(value: unknown, seen: Set<unknown>, depth: number): number {
  if (typeof value === "string") {
    if (value.length > 256 && seen.size === seen.add(value).size) return WORD;
    return value.length < 2 ? WORD : WORD + 2 * WORD + Math.ceil(value.length / WORD) * WORD;
  }
  if (typeof value === "bigint") return 4 * WORD;
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH || seen.has(value)) return WORD;
  seen.add(value);
  if (Array.isArray(value)) return 7 * WORD + measureList(value, seen, depth + 1);
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return 24 * WORD + value.byteLength;
  if (value instanceof Date) return 14 * WORD;
  if (value instanceof Map || value instanceof Set) {
    const first = value.entries();
    const sample = Array.from({ length: Math.min(value.size, SAMPLES) }, () => first.next().value);
    return 20 * WORD + (value.size * measureList(sample, seen, depth + 1)) / Math.max(1, sample.length) / 2;
  }
  const fields: unknown[] = Object.values(value);
  // A fraction in a field is boxed, which in an array of numbers it is not.
  const boxes = fields.filter((field) => typeof field === "number" && (field | 0) !== field).length;
  return 4 * WORD + 2 * WORD * boxes + measureList(fields, seen, depth + 1, 64);
}

function measureList(list: readonly unknown[], seen: Set<unknown>, depth: number, exactUpTo = 2 * SAMPLES): number {
  if (list.length <= exactUpTo) {
    let bytes = 0;
    for (const item of list) bytes += measure(item, seen, depth);
    return bytes;
  }
  // Two samples, as in Spark: what the elements share is in the first alone, and must not be scaled up.
  const [first, second] = [0, 0.5].map((offset) => {
    let bytes = 0;
    for (let index = 0; index < SAMPLES; index++) {
      // The golden ratio keeps the sample from falling in step with a pattern in the data.
      const place = (index + offset + ((index * 0.618034) % 1) / 2) / SAMPLES;
      bytes += measure(list[Math.floor(place * list.length)], seen, depth);
    }
    return bytes;
  }) as [number, number];
  return Math.max(first, second) + (Math.min(first, second) * (list.length - SAMPLES)) / SAMPLES;
}

/** The size of a list's elements and their slots. A long list is sampled. */
export function sizeOfAll(values: readonly unknown[]): number {
  return Math.ceil(measureList(values, new Set(), 0));
}

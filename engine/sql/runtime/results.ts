// What result tasks answer, and what the driver makes of it. Nothing here loads DuckDB.

/** A partition's JavaScript values, by column, which clones faster than by row. */
export interface Collected {
  readonly rows: number;
  readonly columns: readonly (readonly unknown[])[];
}

/** Sort keys as bytes that compare as their rows do, drawn evenly from `rows` rows. */
export interface KeySample {
  readonly rows: number;
  readonly keys: readonly Uint8Array[];
}

export interface WrittenFile {
  /** An empty partition has none. */
  readonly file: string | null;
  readonly rows: number;
  /** The rows' size in memory. */
  readonly bytes: number;
}

export function toArrays(parts: readonly Collected[]): unknown[][] {
  return parts.flatMap(({ rows, columns }) =>
    Array.from({ length: rows }, (_, row) => columns.map((column) => column[row])),
  );
}

/** Where two columns share a name, the later one wins. */
export function toObjects(parts: readonly Collected[], names: readonly string[]): Record<string, unknown>[] {
  // Copies of one template share its shape, and keep a column named "__proto__" an ordinary property.
  const template: Record<string, unknown> = Object.fromEntries(names.map((name) => [name, null]));
  const objects: Record<string, unknown>[] = [];
  for (const { rows, columns } of parts) {
    for (let row = 0; row < rows; row++) {
      const object = { ...template };
      for (let column = 0; column < names.length; column++) object[names[column]!] = columns[column]![row];
      objects.push(object);
    }
  }
  return objects;
}

/** As `Buffer.compare`, whose call costs more than short keys do. */
export function compareBytes(bytes: Uint8Array, start: number, length: number, bound: Uint8Array): number {
  const shared = Math.min(length, bound.length);
  for (let at = 0; at < shared; at++) {
    const difference = bytes[start + at]! - bound[at]!;
    if (difference !== 0) return difference;
  }
  return length - bound.length;
}

/** The upper bounds, inclusive, of all but the last of at most `partitions` ranges of like weight. */
export function rangeBounds(samples: readonly KeySample[], partitions: number): Uint8Array[] {
  const candidates = samples
    .flatMap(({ rows, keys }) => keys.map((key) => ({ key, weight: rows / keys.length })))
    .sort((a, b) => compareBytes(a.key, 0, a.key.length, b.key));
  const share = candidates.reduce((sum, { weight }) => sum + weight, 0) / Math.min(partitions, candidates.length);
  const most = Math.min(partitions, candidates.length) - 1;
  const bounds: Uint8Array[] = [];
  let passed = 0;
  for (const { key, weight } of candidates) {
    if (bounds.length >= most) break;
    passed += weight;
    const last = bounds.at(-1);
    const isNew = last === undefined || compareBytes(key, 0, key.length, last) > 0;
    if (isNew && passed >= share * (bounds.length + 1)) bounds.push(key);
  }
  return bounds;
}

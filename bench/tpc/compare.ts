// Compares a query's rows with a reference engine's.

export type Rows = readonly (readonly unknown[])[];

/** Values come as text. A number has an allowance, since the two engines round averages and ratios differently. */
export function firstDifference(actual: Rows, expected: Rows, types: readonly string[]): string | undefined {
  if (actual.length !== expected.length) return `${actual.length} rows, but ${expected.length} expected`;
  const isSame = (row: readonly unknown[], other: readonly unknown[]): boolean =>
    types.every((type, column) => isSameValue(row[column], other[column], type));
  // Rows that tie in the ORDER BY may come in any order, so each row looks for its match from its own place on.
  const unmatched = [...expected];
  for (const row of actual) {
    const match = unmatched.findIndex((other) => isSame(row, other));
    if (match === -1) return `${JSON.stringify(row)} is not expected; the next is ${JSON.stringify(unmatched[0])}`;
    unmatched.splice(match, 1);
  }
  return undefined;
}

function isSameValue(value: unknown, other: unknown, type: string): boolean {
  if (value === other) return true;
  if (value === null || other === null) return false;
  const scale = /^decimal\(\d+,(\d+)\)$/.exec(type)?.[1];
  if (scale === undefined && type !== "double") return Number(value) === Number(other) && type.endsWith("int");
  const lastDigit = scale === undefined || Number(scale) <= 2 ? 0 : 10 ** -Math.min(Number(scale), 5);
  return Math.abs(Number(value) - Number(other)) <= lastDigit + 1e-9 * Math.abs(Number(other));
}

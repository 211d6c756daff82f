// Sucrase keeps lines but not columns, and its source maps go wrong after a template such as `${x}`.
// So a column is found by matching the line's tokens, before and after, as a diff would.

const TOKEN = /[\p{ID_Continue}$]+|\S/gu;
const MAX_COMPARISONS = 4_000_000;

/** The column of `written` that became `column` of `stripped`, both counted from 0. */
export function alignColumn(stripped: string, written: string, column: number): number {
  const after = [...stripped.matchAll(TOKEN)];
  const before = [...written.matchAll(TOKEN)];
  if (stripped === written || after.length * before.length > MAX_COMPARISONS) return column;

  // How many tokens can be matched from each pair of places onwards.
  const width = before.length + 1;
  const table = new Uint16Array((after.length + 1) * width);
  const matchable = (a: number, b: number): number => table[a * width + b] ?? 0;
  const isMatch = (a: number, b: number): boolean => after[a]?.[0] === before[b]?.[0];
  for (let a = after.length - 1; a >= 0; a--) {
    for (let b = before.length - 1; b >= 0; b--) {
      const skipping = Math.max(matchable(a + 1, b), matchable(a, b + 1));
      table[a * width + b] = isMatch(a, b) ? matchable(a + 1, b + 1) + 1 : skipping;
    }
  }

  let shift = 0;
  for (let a = 0, b = 0; b < before.length && (after[a]?.index ?? Infinity) <= column;) {
    if (isMatch(a, b)) shift = (before[b++]?.index ?? 0) - (after[a++]?.index ?? 0);
    else if (matchable(a, b + 1) >= matchable(a + 1, b)) b++;
    else a++;
  }
  return Math.min(column + shift, written.length);
}

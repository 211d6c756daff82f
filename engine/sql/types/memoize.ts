const MAX_ENTRIES = 512;

/** Remembers recent results, for patterns and zones that arrive with every row. */
export function memoize<T>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      if (known.size >= MAX_ENTRIES) known.clear();
      value = compute(key);
      known.set(key, value);
    }
    return value;
  };
}

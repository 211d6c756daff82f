const UNITS = ["B", "KiB", "MiB", "GiB", "TiB"];

/** A size as Spark prints it: one decimal, in the largest unit of which there are at least two. */
export function formatBytes(bytes: number): string {
  let unit = 0;
  while (unit < UNITS.length - 1 && bytes >= 2 * 1024 ** (unit + 1)) unit++;
  return `${(bytes / 1024 ** unit).toFixed(1)} ${UNITS[unit]}`;
}

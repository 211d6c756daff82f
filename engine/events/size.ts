const UNITS = ["B", "KiB", "MiB", "GiB", "TiB"];

/** A size for a chart, in at most three digits. Spark's own form, in `formatBytes`, runs to "2047.9 KiB". */
export function formatSize(bytes: number): string {
  let unit = 0;
  while (unit < UNITS.length - 1 && bytes / 1024 ** unit >= 999.5) unit++;
  const amount = bytes / 1024 ** unit;
  return `${Number(amount.toFixed(amount >= 100 ? 0 : 1))} ${UNITS[unit]}`;
}

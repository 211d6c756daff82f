import { formatBytes } from "./format.ts";

/** Spark's way with sizes, less any decimal that says little, since charts are short of room. */
export function formatSize(bytes: number): string {
  const [figure = "", unit = ""] = formatBytes(bytes).split(" ");
  const amount = Number(figure);
  return `${amount >= 100 ? Math.round(amount) : amount} ${unit}`;
}

import { INLINE_BYTES, type Page, type Vector, words } from "../pages/page.ts";

/** A vector's size in a DuckDB table, where text has a 4-byte offset and a list an 8-byte one. */
function tableBytes({ shape, length, slots, heap, children }: Vector): number {
  let bytes = children.reduce((sum, child) => sum + tableBytes(child), Math.ceil(length / 8));
  if (shape.kind !== "text") return bytes + (shape.kind === "list" ? 8 * length : slots.length);
  const slotWords = words(slots);
  for (let word = 0; word < slotWords.length; word += 4)
    if (slotWords[word]! <= INLINE_BYTES) bytes += slotWords[word]!;
  return bytes + 4 * length + heap.length;
}

export function blockBytes({ rows, vectors }: Page): number {
  return vectors.length === 0 ? rows : vectors.reduce((sum, vector) => sum + tableBytes(vector), 0);
}

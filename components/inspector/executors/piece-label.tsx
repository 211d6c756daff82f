import type { ReactNode } from "react";
import { formatSize } from "../../../engine/events/size.ts";
import { Glyph } from "../../charts/glyph.tsx";
import styles from "./lanes.module.css";
import type { Piece } from "./pieces.ts";

/** Upper bounds for the tiles' type, in pixels. Measuring the text would force a layout on every frame. */
const CHARACTER = 7;
const SMALL_CHARACTER = 5.8;
const GLYPH = 14;
const MARGINS = 8;
const TWO_LINES = 36;

interface PieceLabelProps {
  readonly piece: Piece;
  readonly labels: readonly string[];
  readonly swatch: number | null;
}

/** The part of a piece that its label may use: all of it, or the better side of the protected line. */
function clearStretch({ x, width, lineX, content }: Piece, wanted: number): { left: number; width: number } {
  const cut = lineX === null ? 0 : lineX - x;
  if (cut <= 0 || cut >= width) return { left: 0, width };
  const [left, right] = [
    { left: 0, width: cut - 2 },
    { left: cut + 2, width: width - cut - 2 },
  ];
  const [usual, other] = content.kind === "execution" ? [right, left] : [left, right];
  return usual.width >= wanted || usual.width >= other.width ? usual : other;
}

/** As much of a piece's name and size as fits on it. When short of room it gives up its margins, then its glyph. */
export function PieceLabel({ piece, labels, swatch }: PieceLabelProps): ReactNode {
  const size = formatSize(piece.bytes);
  const glyph = swatch === null ? 0 : GLYPH;
  const tall = piece.height >= TWO_LINES;
  const sizeWidth = tall && piece.content.kind !== "unrolling" ? size.length * SMALL_CHARACTER : 0;
  const widthOf = (label = ""): number => label.length * CHARACTER;
  const stretch = clearStretch(piece, Math.max(glyph + widthOf(labels[0]), sizeWidth) + MARGINS);
  const room = stretch.width - MARGINS;
  const roomy = labels.find((label) => glyph + widthOf(label) <= room);
  const text = roomy ?? labels.find((label) => widthOf(label) + 3 <= stretch.width);
  const signed = swatch !== null && GLYPH + widthOf(text) <= stretch.width;
  if (text === undefined && !signed) return null;
  return (
    <span className={styles.label} style={stretch} data-tall={tall || undefined} data-tight={!roomy || undefined}>
      <span>
        {signed && <Glyph swatch={swatch} />}
        {text}
      </span>{" "}
      {sizeWidth > 0 && sizeWidth <= room && <small>{size}</small>}
    </span>
  );
}

import { groups, max, min } from "d3";
import type { ReactNode } from "react";
import { formatSize } from "../../../engine/events/size.ts";
import { type Resident, rowsOf, type Table } from "../../../engine/events/state/index.ts";
import { sumOf } from "../../../engine/events/sum.ts";
import { Glyph } from "../../charts/glyph.tsx";
import { plural } from "../../charts/text.ts";
import { type Looks, lookOf } from "../looks.ts";
import { boxStyle } from "./box-style.ts";
import styles from "./lanes.module.css";
import { type Box, type Piece, pieceKey } from "./pieces.ts";

/** A narrower tile has no room for its glyph and number. */
const LABELLED_WIDTH = 22;
const MAX_NAMED = 12;

/** Files are often a tenth of their blocks' size in memory, and so too narrow to name themselves. */
function BlockNames({ residents, looks }: { readonly residents: Resident[]; readonly looks: Looks }): ReactNode {
  const blocks = residents.flatMap(({ block }) => (block.kind === "rdd" ? [block] : []));
  return groups(blocks, (block) => lookOf(looks, block)?.swatch ?? 0).map(([swatch, own]) => (
    <span key={swatch}>
      <Glyph swatch={swatch} /> {own.map((block) => block.partition).join(", ")}
    </span>
  ));
}

interface ShelfCaptionProps {
  readonly shelf: Box;
  readonly disk: Table<Resident>;
  readonly pieces: readonly Piece[];
  readonly looks: Looks;
}

/** The totals of a shelf's blocks and spill files, in the gap between them. */
export function ShelfCaption({ shelf, disk, pieces, looks }: ShelfCaptionProps): ReactNode {
  const blocks = pieces.filter((piece) => piece.content.kind === "disk");
  const files = pieces.filter((piece) => piece.content.kind === "spill");
  const x = max(blocks, (piece) => piece.x + piece.width) ?? 0;
  const end = min(files, (piece) => piece.x) ?? shelf.width;
  const labelled = new Set(
    blocks.filter((one) => one.count === 1 && one.width >= LABELLED_WIDTH).map((one) => one.key),
  );
  const names =
    disk.size - labelled.size > MAX_NAMED ? (
      plural(disk.size, "block")
    ) : (
      <BlockNames residents={rowsOf(disk).filter((one) => !labelled.has(pieceKey("disk", one)))} looks={looks} />
    );
  return (
    <div className={styles.totals} style={boxStyle({ ...shelf, x, width: end - x })}>
      {blocks.length > 0 && <span>{formatSize(sumOf(blocks, (piece) => piece.bytes))}</span>}
      <span className={styles.names}>{names}</span>
      {files.length > 0 && <span>{formatSize(sumOf(files, (piece) => piece.bytes))}</span>}
    </div>
  );
}

// What a person does to a notebook's cells. A tab applies its own edits at once and the server applies
// everyone's in order, so an edit may meet cells that have changed since. Then no text is overwritten.
import type { RunOutcome } from "../driver-protocol.ts";
import type { RunId } from "../events.ts";
import { type Cell, type CellKind, newCell } from "./document.ts";

const DELETIONS_KEPT = 50;

export interface Run {
  readonly id: RunId;
  /** The text that ran, to which an error's position refers. */
  readonly source: string;
  readonly status: "running" | "stopping" | RunOutcome;
  /** Whether the cell still shows an earlier run's outputs, which stay until this one has its own or ends. */
  readonly showsPrevious: boolean;
}

export interface LiveCell extends Cell {
  readonly run: Run | null;
}

export interface Cells {
  readonly cells: readonly LiveCell[];
  /** Oldest first. */
  readonly deleted: readonly { readonly cell: LiveCell; readonly after: string | null }[];
}

/** `after` is the cell above, or null at the top. */
export type Edit =
  | { readonly type: "insert"; readonly cellId: string; readonly kind: CellKind; readonly after: string | null }
  | { readonly type: "move"; readonly cellId: string; readonly after: string | null }
  | { readonly type: "setKind"; readonly cellId: string; readonly kind: CellKind }
  | { readonly type: "delete"; readonly cellId: string; readonly source: string }
  | { readonly type: "restore"; readonly cellId: string }
  | SetSource;

export interface SetSource {
  readonly type: "setSource";
  readonly cellId: string;
  readonly kind: CellKind;
  readonly from: string;
  readonly to: string;
  /** The cell that takes the text if `cellId` no longer holds `from`. */
  readonly copyId: string;
}

export function applyEdit<State extends Cells>(state: State, edit: Edit): State {
  const { cells, deleted } = state;
  const index = cells.findIndex(({ id }) => id === edit.cellId);
  const cell = cells[index];
  switch (edit.type) {
    case "insert":
      if (cell !== undefined) return state;
      return { ...state, cells: placed(cells, { ...newCell(edit.kind, "", edit.cellId), run: null }, edit.after) };
    case "move":
      return cell === undefined ? state : { ...state, cells: placed(cells.toSpliced(index, 1), cell, edit.after) };
    case "setKind":
      return cell === undefined ? state : { ...state, cells: cells.with(index, { ...cell, kind: edit.kind }) };
    case "setSource":
      return { ...state, cells: withSource(cells, edit) };
    case "delete": {
      if (cell?.source !== edit.source) return state;
      const deletion = { cell, after: cells[index - 1]?.id ?? null };
      return { ...state, cells: cells.toSpliced(index, 1), deleted: [...deleted, deletion].slice(-DELETIONS_KEPT) };
    }
    case "restore": {
      const deletion = deleted.findLast((candidate) => candidate.cell.id === edit.cellId);
      if (deletion === undefined) return state;
      return {
        ...state,
        cells: cell === undefined ? placed(cells, deletion.cell, deletion.after) : cells,
        deleted: deleted.filter((other) => other !== deletion),
      };
    }
  }
}

/** A cell whose neighbour is gone goes to the end. */
function placed(cells: readonly LiveCell[], cell: LiveCell, after: string | null): readonly LiveCell[] {
  const index = after === null ? 0 : cells.findIndex(({ id }) => id === after) + 1 || cells.length;
  return cells.toSpliced(index, 0, cell);
}

function withSource(cells: readonly LiveCell[], edit: SetSource): readonly LiveCell[] {
  const fits = ({ source }: Cell): boolean => source === edit.from || source === edit.to;
  const own = cells.find((cell) => cell.id === edit.cellId && fits(cell));
  const target = own ?? cells.find((cell) => cell.id.startsWith(edit.copyId) && fits(cell));
  if (target !== undefined) return cells.with(cells.indexOf(target), { ...target, source: edit.to });

  let copyId = edit.copyId;
  for (let n = 2; cells.some(({ id }) => id === copyId); n++) copyId = `${edit.copyId}-${n}`;
  return placed(cells, { ...newCell(edit.kind, edit.to, copyId), run: null }, edit.cellId);
}

import { flushSync } from "react-dom";
import { type CellKind, randomId } from "../../../engine/events/notebook/document.ts";
import type { Edit, LiveCell } from "../../../engine/events/notebook/edits.ts";
import type { NotebookStore } from "../connection/store.ts";

/** How a cell on screen takes the focus. */
export interface CellHandle {
  select(): void;
  edit(): void;
}

/** What buttons and keys do to cells, and where each leaves the focus. */
export class CellActions {
  private readonly handles = new Map<string, CellHandle>();

  constructor(private readonly store: NotebookStore) {}

  /** Returns the function that forgets the cell. */
  register(cellId: string, handle: CellHandle): () => void {
    this.handles.set(cellId, handle);
    return () => this.handles.delete(cellId);
  }

  focus(cellId: string | undefined, mode: keyof CellHandle): void {
    if (cellId !== undefined) this.handles.get(cellId)?.[mode]();
  }

  neighbour(cellId: string, step: number): LiveCell | undefined {
    return this.cells[this.cells.findIndex(({ id }) => id === cellId) + step];
  }

  run(cellId: string): void {
    this.store.command({ type: "run", cellIds: [cellId] });
  }

  /** Goes to the next cell, which is made if there is none. */
  advance({ id, kind }: LiveCell): void {
    const next = this.neighbour(id, 1);
    if (next === undefined) this.insert(kind === "sql" ? kind : "typescript", id);
    else this.focus(next.id, "select");
  }

  insert(kind: CellKind, after: string | null): void {
    const cellId = randomId();
    this.apply({ type: "insert", cellId, kind, after });
    this.focus(cellId, "edit");
  }

  append(kind: CellKind): void {
    this.insert(kind, this.cells.at(-1)?.id ?? null);
  }

  move(cellId: string, step: -1 | 1): void {
    if (this.neighbour(cellId, step) === undefined) return;
    this.apply({ type: "move", cellId, after: this.neighbour(cellId, step < 0 ? -2 : 1)?.id ?? null });
    this.focus(cellId, "select");
  }

  setKind(cellId: string, kind: CellKind): void {
    this.apply({ type: "setKind", cellId, kind });
  }

  delete({ id, source }: LiveCell): void {
    const heir = this.neighbour(id, 1) ?? this.neighbour(id, -1);
    this.apply({ type: "delete", cellId: id, source });
    this.focus(heir?.id, "select");
  }

  undoDelete(): void {
    const cellId = this.store.shown.notebook.deleted.at(-1)?.cell.id;
    if (cellId === undefined) return;
    this.apply({ type: "restore", cellId });
    this.focus(cellId, "select");
  }

  private get cells(): readonly LiveCell[] {
    return this.store.shown.notebook.cells;
  }

  /** Renders at once, so that the focus can go to the result before the next key arrives. */
  private apply(edit: Edit): void {
    flushSync(() => this.store.edit(edit));
  }
}

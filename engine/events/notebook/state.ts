// An open notebook. The server and every tab fold the same changes into it, so a tab that starts from
// a snapshot sees each output exactly once.
import type { RunOutcome } from "../driver-protocol.ts";
import type { RunId } from "../events.ts";
import type { Output } from "../output.ts";
import type { Notebook } from "./document.ts";
import { applyEdit, type Cells, type Edit, type LiveCell, type Run } from "./edits.ts";

const TITLES_KEPT = 1000;

export type DriverStatus =
  | { readonly kind: "starting" | "ready" }
  | { readonly kind: "failed"; readonly message: string };

export type SaveStatus = { readonly kind: "saved" | "saving" } | { readonly kind: "failed"; readonly message: string };

export interface Notice {
  readonly text: string;
  /** A notebook that the text speaks of. */
  readonly link?: string;
}

export interface NotebookState extends Cells {
  readonly conf: Notebook["conf"];
  /** The cells that wait to run, in order. */
  readonly queue: readonly string[];
  /** What the latest runs are called, such as "Cell 2". */
  readonly runTitles: Readonly<Record<RunId, string>>;
  readonly driver: DriverStatus;
  readonly save: SaveStatus;
  readonly notice: Notice | null;
}

export type Change =
  | { readonly type: "edited"; readonly edit: Edit; readonly tab: string; readonly seq: number }
  | { readonly type: "set"; readonly fields: Partial<NotebookState> }
  | { readonly type: "runStarted"; readonly cellId: string; readonly run: Run; readonly executionCount: number | null }
  | { readonly type: "runStopping"; readonly cellId: string }
  | { readonly type: "printed"; readonly cellId: string; readonly outputs: readonly Output[] }
  | { readonly type: "runEnded"; readonly cellId: string; readonly outcome: RunOutcome }
  /** The variables are gone, so nothing can be previewed. */
  | { readonly type: "driverReplaced" };

type RunChange = Extract<Change, { cellId: string }>;

export function openedState({ cells, conf }: Notebook): NotebookState {
  return {
    cells: cells.map((cell) => ({ ...cell, run: null })),
    deleted: [],
    conf,
    queue: [],
    runTitles: {},
    driver: { kind: "starting" },
    save: { kind: "saved" },
    notice: null,
  };
}

export function isActive(run: Run | null): boolean {
  return run?.status === "running" || run?.status === "stopping";
}

export function applyChange(state: NotebookState, change: Change): NotebookState {
  switch (change.type) {
    case "edited":
      return applyEdit(state, change.edit);
    case "set":
      return { ...state, ...change.fields };
    case "driverReplaced":
      return mapCells(state, withoutDriver);
    case "runStarted": {
      const kept = Object.fromEntries(Object.entries(state.runTitles).slice(1 - TITLES_KEPT));
      const runTitles = { ...kept, [change.run.id]: cellTitle(change.executionCount) };
      return withRunChange({ ...state, runTitles }, change);
    }
    default:
      return withRunChange(state, change);
  }
}

/** A cell goes by the number beside it, which counts the driver's runs. */
export function cellTitle(executionCount: number | null): string {
  return executionCount === null ? "Cell" : `Cell ${executionCount}`;
}

function withRunChange(state: NotebookState, change: RunChange): NotebookState {
  return mapCells(state, (cell) => (cell.id === change.cellId ? afterRunChange(cell, change) : cell));
}

/** Deleted cells are included, since one may come back after its run has ended. */
function mapCells(state: NotebookState, change: (cell: LiveCell) => LiveCell): NotebookState {
  const deleted = state.deleted.map((deletion) => ({ ...deletion, cell: change(deletion.cell) }));
  return { ...state, cells: state.cells.map(change), deleted: deleted.length > 0 ? deleted : state.deleted };
}

function afterRunChange(cell: LiveCell, change: RunChange): LiveCell {
  if (change.type === "runStarted") return { ...cell, run: change.run, executionCount: change.executionCount };
  const { run } = cell;
  if (run === null) return cell;
  if (change.type === "runStopping") return { ...cell, run: { ...run, status: "stopping" } };

  const outputs = run.showsPrevious ? [] : cell.outputs;
  const current = { ...run, showsPrevious: false };
  if (change.type === "printed") return { ...cell, outputs: change.outputs.reduce(appended, outputs), run: current };
  return { ...cell, outputs, run: { ...current, status: change.outcome } };
}

function appended(outputs: readonly Output[], output: Output): readonly Output[] {
  const last = outputs.at(-1);
  if (output.kind === "stream" && last?.kind === "stream" && last.name === output.name) {
    return outputs.with(-1, { ...last, text: last.text + output.text });
  }
  return [...outputs, output];
}

function withoutDriver(cell: LiveCell): LiveCell {
  if (cell.run === null) return cell;
  const outputs = cell.outputs.map((output) => (output.kind === "schema" ? { ...output, handle: null } : output));
  // A failed run stays marked, since it may be what ended the driver.
  return { ...cell, outputs, run: cell.run.status === "failed" ? cell.run : null };
}

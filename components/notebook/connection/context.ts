import { createContext, use, useSyncExternalStore } from "react";
import type { LiveCell } from "../../../engine/events/notebook/edits.ts";
import { isActive } from "../../../engine/events/notebook/state.ts";
import type { NotebookStore, Shown } from "./store.ts";

export const StoreContext = createContext<NotebookStore | null>(null);

export function useStore(): NotebookStore {
  const store = use(StoreContext);
  if (store === null) throw new Error("No notebook is open.");
  return store;
}

/** Renders again only when the selected part changes, so `select` must not build a new object. */
export function useShown<Part>(select: (shown: Shown) => Part): Part {
  const store = useStore();
  return useSyncExternalStore(store.subscribe, () => select(store.shown));
}

export function runningCell({ notebook }: Shown): LiveCell | undefined {
  const running = ({ run }: LiveCell): boolean => isActive(run);
  return notebook.cells.find(running) ?? notebook.deleted.find(({ cell }) => running(cell))?.cell;
}

export function isBusy(shown: Shown): boolean {
  return shown.notebook.queue.length > 0 || runningCell(shown) !== undefined;
}

export function isOnline({ link }: Shown): boolean {
  return link === "open";
}

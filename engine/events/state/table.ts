// Rows by whole-number id, as plain JSON. They sit in pages, so that changing one row copies one page and not the table.
import type { Draft, Editable } from "./draft.ts";

const PAGE_SIZE = 128;

type Page<Row> = readonly (Row | null)[];

export interface Table<Row> {
  readonly size: number;
  readonly pages: Readonly<Record<number, Page<Row>>>;
}

export const EMPTY_TABLE: Table<never> = { size: 0, pages: {} };

function pageOf(id: number): number {
  return Math.floor(id / PAGE_SIZE);
}

export function rowAt<Row>(table: Table<Row>, id: number): Row | undefined {
  return table.pages[pageOf(id)]?.[id % PAGE_SIZE] ?? undefined;
}

/** Every row, by ascending id. */
export function rowsOf<Row>(table: Table<Row>): Row[] {
  const rows: Row[] = [];
  for (const page of Object.values(table.pages)) {
    for (const row of page) if (row !== null) rows.push(row);
  }
  return rows;
}

/** The matching row with the lowest id. */
export function findRow<Row>(table: Table<Row>, matches: (row: Row) => boolean): Row | undefined {
  for (const page of Object.values(table.pages)) {
    for (const row of page) if (row !== null && matches(row)) return row;
  }
  return undefined;
}

function editPage<Row>(draft: Draft<object>, table: Editable<Table<Row>>, id: number): (Row | null)[] {
  const pages = draft.edit(table, "pages");
  pages[pageOf(id)] ??= [];
  return draft.edit(pages, pageOf(id));
}

export function putRow<Row>(draft: Draft<object>, table: Editable<Table<Row>>, id: number, row: Row): void {
  if (rowAt(table, id) === undefined) table.size++;
  const page = editPage(draft, table, id);
  // JSON has no holes.
  while (page.length < id % PAGE_SIZE) page.push(null);
  page[id % PAGE_SIZE] = row;
}

export function editRow<Row extends object>(
  draft: Draft<object>,
  table: Editable<Table<Row>>,
  id: number,
): Editable<Row> | undefined {
  if (rowAt(table, id) === undefined) return undefined;
  return draft.edit(editPage(draft, table, id), id % PAGE_SIZE);
}

export function removeRow<Row>(draft: Draft<object>, table: Editable<Table<Row>>, id: number): void {
  if (rowAt(table, id) === undefined) return;
  table.size--;
  const page = editPage(draft, table, id);
  page[id % PAGE_SIZE] = null;
  if (page.every((row) => row === null)) delete draft.edit(table, "pages")[pageOf(id)];
}

/** Drops the page with the lowest ids, and returns how many rows it held. */
export function removeFirstPage<Row>(draft: Draft<object>, table: Editable<Table<Row>>): number {
  const pages = draft.edit(table, "pages");
  const first = Number(Object.keys(pages)[0]);
  const count = pages[first]?.filter((row) => row !== null).length ?? 0;
  delete pages[first];
  table.size -= count;
  return count;
}

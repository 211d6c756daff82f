import type { DataType } from "../../types/data-type.ts";
import { PageFile, type Routed, writeRuns } from "./page-file.ts";
import type { Page } from "./page.ts";
import { fileStore, type Store } from "./store.ts";

const RUN_BYTES = 2 ** 20;

export async function* unrouted(pages: AsyncIterable<Page> | Iterable<Page>): AsyncIterable<Routed> {
  for await (const page of pages) yield { page, partitions: null };
}

/** Copies pages to a file, from which one statement can read them all in bounded memory. */
export async function spool(
  pages: AsyncIterable<Page> | Iterable<Page>,
  types: readonly DataType[],
  file: string,
): Promise<Store> {
  const [extents] = await writeRuns(unrouted(pages), new PageFile(file), 1, RUN_BYTES);
  return fileStore(types, extents!);
}

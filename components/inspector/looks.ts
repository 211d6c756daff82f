import { useState } from "react";
import type { BlockId } from "../../engine/events/events.ts";
import { type Dataset, rowsOf, type Table } from "../../engine/events/state/index.ts";
import { datasetTitle } from "../charts/text.ts";

/** What tells a dataset apart wherever it is drawn. */
export interface Look {
  readonly title: string;
  readonly swatch: number;
}

/** By RDD id. */
export type Looks = ReadonlyMap<number, Look>;

export function lookOf(looks: Looks, block: BlockId): Look | undefined {
  return block.kind === "rdd" ? looks.get(block.rddId) : undefined;
}

function looksOf(datasets: readonly Dataset[]): Looks {
  return new Map(datasets.map((dataset) => [dataset.rddId, { title: datasetTitle(dataset), swatch: dataset.swatch }]));
}

/** Datasets change with every block. Their looks keep one identity until a name or a colour changes. */
export function useLooks(table: Table<Dataset>): Looks {
  const datasets = rowsOf(table);
  const [looks, setLooks] = useState(() => looksOf(datasets));
  const unchanged = (dataset: Dataset): boolean => {
    const look = looks.get(dataset.rddId);
    return look?.swatch === dataset.swatch && look.title === datasetTitle(dataset);
  };
  if (looks.size !== datasets.length || !datasets.every(unchanged)) setLooks(looksOf(datasets));
  return looks;
}

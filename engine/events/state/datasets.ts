import { LEVELS } from "../level.ts";
import type { Editable } from "./draft.ts";
import type { EventOf, StateDraft } from "./state.ts";
import { type Dataset, NO_BLOCKS } from "./storage-types.ts";
import { editRow, EMPTY_TABLE, putRow, removeRow, rowAt, rowsOf } from "./table.ts";

/** Whether it belongs in a list of what is cached. */
export function isListed(dataset: Dataset): boolean {
  return dataset.marked || dataset.numCached > 0;
}

function freeSwatch(draft: StateDraft): number {
  const marked = rowsOf(draft.root.datasets).filter((dataset) => dataset.marked);
  const taken = new Set(marked.map((dataset) => dataset.swatch));
  let swatch = 0;
  while (taken.has(swatch)) swatch++;
  return swatch;
}

/** The dataset, made on the spot if need be: a task can store a block of one that is no longer marked. */
export function openDataset(draft: StateDraft, rddId: number): Editable<Dataset> {
  const datasets = draft.edit(draft.root, "datasets");
  const known = editRow(draft, datasets, rddId);
  if (known) return known;
  const dataset: Dataset = {
    rddId,
    api: "rdd",
    name: `RDD ${rddId}`,
    label: null,
    level: LEVELS.NONE,
    numPartitions: null,
    runId: null,
    marked: false,
    swatch: freeSwatch(draft),
    blocks: EMPTY_TABLE,
    numCached: 0,
    bytes: { memory: 0, disk: 0 },
    counts: NO_BLOCKS,
  };
  putRow(draft, datasets, rddId, dataset);
  return dataset;
}

/** An unpersisted dataset needs no record of its blocks once the last has gone. */
export function forgetRemovedBlocks(dataset: Editable<Dataset>): void {
  if (!isListed(dataset)) dataset.blocks = EMPTY_TABLE;
}

export function datasetMarked(draft: StateDraft, event: EventOf<"datasetMarked">): void {
  const { rddId, api, name, level, numPartitions, runId } = event;
  const dataset = openDataset(draft, rddId);
  if (!dataset.marked) {
    dataset.swatch = freeSwatch(draft);
    dataset.counts = NO_BLOCKS;
    draft.root.unpersistedIds = draft.root.unpersistedIds.filter((id) => id !== rddId);
  }
  Object.assign(dataset, { api, name, level, numPartitions, runId, marked: true });
}

export function datasetUpdated(draft: StateDraft, event: EventOf<"datasetUpdated">): void {
  const dataset = editRow(draft, draft.edit(draft.root, "datasets"), event.rddId);
  if (!dataset) return;
  dataset.name = event.name ?? dataset.name;
  dataset.label = event.label ?? dataset.label;
  dataset.level = event.level ?? dataset.level;
  dataset.numPartitions = event.numPartitions ?? dataset.numPartitions;
}

export function datasetUnpersisted(draft: StateDraft, event: EventOf<"datasetUnpersisted">): void {
  const datasets = draft.edit(draft.root, "datasets");
  const dataset = editRow(draft, datasets, event.rddId);
  if (!dataset?.marked) return;
  dataset.marked = false;
  forgetRemovedBlocks(dataset);

  const ids = draft.edit(draft.root, "unpersistedIds");
  ids.push(event.rddId);
  while (ids.length > draft.root.retention.unpersistedDatasets) {
    const oldest = ids.find((rddId) => rowAt(datasets, rddId)?.numCached === 0);
    if (oldest === undefined) return;
    ids.splice(ids.indexOf(oldest), 1);
    removeRow(draft, datasets, oldest);
  }
}

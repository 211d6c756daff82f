// Plans of the RDDs that have no parent.
import { illegalArgument } from "../../errors.ts";
import { CONCAT } from "../../executor/any-kernel.ts";
import type { Cluster } from "../../scheduler/cluster.ts";
import { sliceStart } from "../../scheduler/coalesce.ts";
import { oneToOne, type RddNode } from "../../scheduler/lineage.ts";
import { type ListedFile, listFiles } from "../../sources/list-files.ts";
import type { FilePiece } from "../../sources/splits.ts";
import { isGzip } from "../../sources/text-pieces.ts";
import { batchesOf } from "../../values/batches.ts";
import { toFrame } from "../../values/frames.ts";
import type { RangeSplit } from "../../values/sources.ts";
import type { Operator } from "../../values/steps.ts";
import { Plan } from "./plan.ts";

/** The block size of Hadoop's local file system, which caps a text file's splits. */
const BLOCK_BYTES = 32 * 1024 * 1024;
/** A file's last split may be this much larger than the others. */
const SPLIT_SLOP = 1.1;

function source(
  cluster: Cluster,
  names: { operation: string; className: string },
  operator: Operator,
  splits: () => readonly unknown[] | Promise<readonly unknown[]>,
): Plan {
  return new Plan(cluster, {
    operation: names.operation,
    async build() {
      const data = await splits();
      const { className } = names;
      return {
        className,
        numPartitions: data.length,
        dependencies: [],
        operator: () => operator,
        splitData: (at) => data[at],
      };
    },
  });
}

function slices<T>(total: number, count: number, make: (start: number, end: number) => T): T[] {
  return Array.from({ length: count }, (_, index) =>
    make(sliceStart(index, count, total), sliceStart(index + 1, count, total)),
  );
}

/** The values are serialized at once, so that later changes to them change nothing. */
export function collection(cluster: Cluster, values: readonly unknown[], count: number): Plan {
  const frames = slices(values.length, count, (start, end) => Array.from(batchesOf(values.slice(start, end)), toFrame));
  return source(
    cluster,
    { operation: "parallelize", className: "ParallelCollectionRDD" },
    { kind: "collection" },
    () => frames,
  );
}

export function range(cluster: Cluster, start: number, end: number, step: number, count: number): Plan {
  if (step === 0) throw illegalArgument("A range's step cannot be 0.");
  const total = Math.max(0, Math.ceil((end - start) / step));
  const splits = (): RangeSplit[] =>
    slices(total, count, (from, to) => ({ start: start + from * step, step, count: to - from }));
  return source(cluster, { operation: "range", className: "ParallelCollectionRDD" }, { kind: "range" }, splits);
}

export function textFile(cluster: Cluster, paths: string, minPartitions: number): Plan {
  const splits = async (): Promise<FilePiece[]> => hadoopSplits(await listAll(paths), minPartitions);
  return source(cluster, { operation: "textFile", className: "HadoopRDD" }, { kind: "lines" }, splits);
}

export function wholeTextFiles(cluster: Cluster, paths: string, minPartitions: number): Plan {
  async function splits(): Promise<FilePiece[][]> {
    const pieces = (await listAll(paths)).map((file) => pieceOf(file, 0, file.size));
    return slices(pieces.length, Math.min(minPartitions, pieces.length), (start, end) => pieces.slice(start, end));
  }
  return source(
    cluster,
    { operation: "wholeTextFiles", className: "WholeTextFileRDD" },
    { kind: "wholeFiles" },
    splits,
  );
}

/** An RDD over a node that something else builds, such as a DataFrame's rows. */
export function over(cluster: Cluster, build: () => Promise<RddNode>): Plan {
  return new Plan(cluster, {
    operation: "rdd",
    async build() {
      const node = await build();
      return {
        className: "MapPartitionsRDD",
        numPartitions: node.numPartitions,
        dependencies: [oneToOne(node)],
        operator: () => CONCAT,
      };
    },
  });
}

/** Hadoop takes several paths with commas between them, but not the commas of a glob's braces. */
function listAll(paths: string): Promise<ListedFile[]> {
  return listFiles(paths.split(/,(?![^{]*\})/));
}

function pieceOf(file: ListedFile, start: number, length: number): FilePiece {
  return { ...file, partitionValues: [], start, length };
}

export function hadoopSplits(files: readonly ListedFile[], minPartitions: number): FilePiece[] {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  const length = Math.max(1, Math.min(Math.floor(total / minPartitions), BLOCK_BYTES));
  return files.flatMap((file) => {
    const pieces: FilePiece[] = [];
    let start = 0;
    for (; !isGzip(file.path) && (file.size - start) / length > SPLIT_SLOP; start += length) {
      pieces.push(pieceOf(file, start, length));
    }
    return [...pieces, pieceOf(file, start, file.size - start)];
  });
}

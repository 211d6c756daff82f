// Cuts files into pieces and packs the pieces into partitions, by Spark's formula.
import type { ListedFile } from "./list-files.ts";

export interface DataFile extends ListedFile {
  /** The values that its folders' names give to the partition columns. */
  readonly partitionValues: readonly (string | null)[];
}

/** The bytes of one file that one task reads. */
export interface FilePiece extends DataFile {
  readonly start: number;
  readonly length: number;
}

export interface SplitRules {
  readonly maxPartitionBytes: number;
  readonly openCostInBytes: number;
  readonly parallelism: number;
  isSplittable(path: string): boolean;
}

export function splitFiles(files: readonly DataFile[], rules: SplitRules): FilePiece[][] {
  const { maxPartitionBytes, openCostInBytes, parallelism } = rules;
  const filled = files.filter((file) => file.size > 0);
  const total = filled.reduce((sum, file) => sum + file.size + openCostInBytes, 0);
  const splitBytes = Math.min(maxPartitionBytes, Math.max(openCostInBytes, Math.floor(total / parallelism), 1));
  const pieces = filled.flatMap((file) => cut(file, rules.isSplittable(file.path) ? splitBytes : file.size));
  pieces.sort((a, b) => b.length - a.length);

  const partitions: FilePiece[][] = [];
  let used = Infinity;
  for (const piece of pieces) {
    if (used + piece.length > splitBytes) {
      partitions.push([]);
      used = 0;
    }
    partitions.at(-1)?.push(piece);
    used += piece.length + openCostInBytes;
  }
  return partitions;
}

function cut(file: DataFile, splitBytes: number): FilePiece[] {
  return Array.from({ length: Math.ceil(file.size / splitBytes) }, (_, index) => {
    const start = index * splitBytes;
    return { ...file, start, length: Math.min(splitBytes, file.size - start) };
  });
}

export function wholeFile(file: ListedFile): FilePiece {
  return { ...file, partitionValues: [], start: 0, length: file.size };
}

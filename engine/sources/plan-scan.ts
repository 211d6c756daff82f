// What the planner asks of a file relation.
import type { Settings } from "../config/conf.ts";
import type { Attribute, Expression } from "../sql/tree/expression.ts";
import type { FileRelation } from "../sql/tree/plan.ts";
import { field } from "../sql/types/data-type.ts";
import { parseValue } from "../sql/types/parse-value.ts";
import { formatNamed } from "./formats.ts";
import type { Options } from "./options.ts";
import { mayMatch, sourceFilter } from "./pruning.ts";
import type { FileSource } from "./scan-files.ts";
import { splitFiles, type DataFile, type FilePiece } from "./splits.ts";

export interface PlannedScan {
  /** For the Scan operator. */
  readonly source: FileSource;
  /** Each partition's `splitData`. */
  readonly partitions: readonly (readonly FilePiece[])[];
}

/** Plans the reading of `columns`, which are among the relation's output. `conditions` must still be applied above. */
export function planScan(
  relation: FileRelation,
  columns: readonly Attribute[],
  conditions: readonly Expression[],
  settings: Settings,
  parallelism: number,
): PlannedScan {
  const { format, options, output, partitionColumns } = relation;
  const schema = output.slice(0, output.length - partitionColumns.length).map(({ name, type }) => field(name, type));
  const ordinals = columns.map((column) => output.findIndex(({ id }) => id === column.id));
  const filter = sourceFilter(conditions, output);
  const timeZone = settings.get("spark.sql.session.timeZone");
  const files = (relation.files as readonly DataFile[]).filter(({ partitionValues }) =>
    mayMatch(filter, (ordinal) => {
      const text = partitionValues[ordinal - schema.length];
      const value = typeof text === "string" ? parseValue(text, output[ordinal]!.type, timeZone) : text;
      return value === undefined ? undefined : { min: value, max: value, mayBeNull: value === null };
    }),
  );
  return {
    source: { kind: "read", format, options, schema, ordinals, filter },
    partitions: partitionFiles(format, options, files, settings, parallelism),
  };
}

export function partitionFiles(
  format: string,
  options: Options,
  files: readonly DataFile[],
  settings: Settings,
  parallelism: number,
): FilePiece[][] {
  return splitFiles(files, {
    maxPartitionBytes: settings.get("spark.sql.files.maxPartitionBytes"),
    openCostInBytes: settings.get("spark.sql.files.openCostInBytes"),
    parallelism,
    isSplittable: (path) => formatNamed(format).isSplittable(path, options),
  });
}

export function sizeInBytes(relation: FileRelation): number {
  return relation.files.reduce((sum, file) => sum + file.size, 0);
}

// The driver's side of a read: lists the files, finds their schema, and makes the plan's leaf.
import type { Settings } from "../config/conf.ts";
import { boolean, text } from "../config/parse.ts";
import { analysisError } from "../sql/analyze/errors.ts";
import { warn } from "../host/run-scope.ts";
import type { Backend } from "../scheduler/backend.ts";
import { attributesOf } from "../sql/tree/builders.ts";
import type { FileRelation } from "../sql/tree/plan.ts";
import { asNullable, field, sqlTypeName, type Schema } from "../sql/types/data-type.ts";
import { formatNamed } from "./formats.ts";
import { discoverPartitions, type Partitioned } from "./hive-partitions.ts";
import { inspectFiles } from "./file-jobs.ts";
import { expandPaths, filesUnder, localPath } from "./list-files.ts";
import { option, type Options } from "./options.ts";
import { partitionFiles } from "./plan-scan.ts";
import { checkUniqueNames } from "../sql/session/names.ts";
import { sameName } from "../sql/analyze/scope.ts";

export interface Read {
  readonly format: string;
  readonly paths: readonly string[];
  readonly options: Options;
  /** Inferred if left out. */
  readonly schema: Schema | undefined;
}

export async function loadRelation(read: Read, backend: Backend, settings: Settings): Promise<FileRelation> {
  const { options } = read;
  const name = read.format.toLowerCase();
  const format = formatNamed(name);
  format.checkOptions(options);
  const paths = await expandPaths(read.paths);
  const { columns, files, leftOut } = await listPartitioned(paths, options);
  if (leftOut[0] !== undefined) {
    warn(`Files in subfolders, such as ${leftOut[0].path}, are not read. Add .option("recursiveFileLookup", true).`);
  }

  if (read.schema === undefined && files.length === 0) {
    const message = `Unable to infer schema for ${name}, since there are no files in ${paths.join(", ") || "no path"}.`;
    throw analysisError("UNABLE_TO_INFER_SCHEMA", message);
  }
  const filled = files.filter(({ size }) => size > 0);
  const schema =
    read.schema ??
    (await format.inferSchema({
      options,
      files: filled,
      partitions: partitionFiles(name, options, filled, settings, backend.defaultParallelism),
      inspect: (pieces, question) => inspectFiles({ format: name, options, question }, pieces, backend, settings),
    }));
  checkUniqueNames(schema.map((column) => column.name));

  const held = schema.filter((column) => !columns.some((other) => sameName(other.name, column.name)));
  const inFolders = columns.map((column) => read.schema?.find((given) => sameName(given.name, column.name)) ?? column);
  const unsupported = held.find((column) => !format.supports(column));
  if (unsupported !== undefined) {
    const column = `\`${unsupported.name}\` of the type "${sqlTypeName(unsupported.type)}"`;
    throw analysisError(
      "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
      `The ${name} datasource doesn't support the column ${column}.`,
    );
  }
  const [first] = filled;
  for (const finding of (first && (await format.diagnose?.(first, options, held))) ?? [])
    warn(`${first?.path} ${finding}`);

  const output = attributesOf([...held, ...inFolders].map((column) => field(column.name, asNullable(column.type))));
  return {
    kind: "fileRelation",
    format: name,
    paths,
    options,
    files,
    partitionColumns: inFolders.map((column) => column.name),
    output,
  };
}

/** The relation's files as they are now. */
export async function listAgain(relation: FileRelation): Promise<FileRelation["files"]> {
  const { columns, files } = await listPartitioned(relation.paths, relation.options);
  const isSame =
    columns
      .map(({ name }) => name)
      .join("/")
      .toLowerCase() === relation.partitionColumns.join("/").toLowerCase();
  if (isSame || files.length === 0) return files;
  const message = `The partition columns of ${relation.paths.join(", ")} have changed. Read it again with spark.read.`;
  throw analysisError("CONFLICTING_PARTITION_COLUMN_NAMES", message);
}

async function listPartitioned(paths: readonly string[], options: Options): Promise<Partitioned> {
  const listed = await filesUnder(paths);
  if (option(options, "recursiveFileLookup", boolean, false)) return discoverPartitions(listed, []);
  const base = option(options, "basePath", text, "");
  return discoverPartitions(listed, base === "" ? paths : [localPath(base)]);
}

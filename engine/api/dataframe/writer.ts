import { analysisError, unsupported } from "../../sql/analyze/errors.ts";
import { commitWrite, type SaveMode } from "../../sources/commit.ts";
import { writeEmptyFile } from "../../sources/file-jobs.ts";
import { writerNamed } from "../../sources/formats.ts";
import { localPath } from "../../sources/list-files.ts";
import { toOptions, type Options, type OptionValue } from "../../sources/options.ts";
import type { FileSink } from "../../sources/write-files.ts";
import { checkUniqueNames } from "../../sql/session/names.ts";
import type { Query } from "../../sql/session/query.ts";
import { TABLE_MARKER } from "../../sql/session/warehouse.ts";
import { parseTableName } from "../../sql/parse/parse.ts";
import { schemaOf } from "../../sql/tree/output.ts";
import { flatten, isPlainObject, type Many } from "./arguments.ts";
import { FRAME, type DataFrameBase } from "./base.ts";
import { saveTable } from "./save-table.ts";

export type WriteMode = "append" | "overwrite" | "ignore" | "error" | "errorifexists";
export type WriteOptions = Readonly<Record<string, OptionValue>> & { readonly mode?: WriteMode };

const MODES = new Map<string, SaveMode>([
  ["append", "append"],
  ["overwrite", "overwrite"],
  ["ignore", "ignore"],
  ["error", "error"],
  ["errorifexists", "error"],
  ["default", "error"],
]);

/** Saves a DataFrame. A write that fails or is stopped leaves what was at the path as it was. */
export class DataFrameWriter {
  readonly #source: DataFrameBase;
  #options: Options = {};

  constructor(source: DataFrameBase) {
    this.#source = source;
  }

  /** "parquet", the default, or "noop", which computes every row and keeps none. */
  format(source: string): this {
    return this.options({ format: source });
  }

  /** What to do if the path exists. By default the write fails. */
  mode(saveMode: WriteMode): this {
    return this.options({ mode: saveMode });
  }

  /** Sets one option, such as "compression". */
  option(key: string, value: OptionValue): this {
    return this.options({ [key]: value });
  }

  /** Sets several options. */
  options(options: WriteOptions): this {
    this.#options = { ...this.#options, ...toOptions(options) };
    return this;
  }

  /** Not supported: the write fails, and says so. */
  partitionBy(...cols: Many<string>): this {
    return this.option("partitionBy", flatten(cols).join(","));
  }

  /** Saves Parquet files under `spark.sql.warehouse.dir`, as a table that later sessions find by name. */
  saveAsTable(name: string, format?: string | WriteOptions, mode?: WriteMode | WriteOptions): Promise<void> {
    this.#setArguments({ format, mode });
    const options = this.#options;
    return this.#source[FRAME].command((query) => {
      if (options.path !== undefined) throw unsupported("a table with a path of its own: use `parquet`", {});
      writerNamed(options.format ?? "parquet");
      return saveTable(query, parseTableName(name), saveModeOf(options.mode), (rows, path) =>
        save(rows, { ...options, path }, TABLE_MARKER),
      );
    });
  }

  /** Runs the write. */
  save(path?: string | WriteOptions, format?: string | WriteOptions, mode?: WriteMode | WriteOptions): Promise<void> {
    this.#setArguments({ path, format, mode });
    const options = this.#options;
    return this.#source[FRAME].command((query) => save(query, options));
  }

  /** Writes a folder with a Parquet file for each partition. */
  parquet(path: string, mode?: WriteMode | WriteOptions): Promise<void> {
    return this.save(path, "parquet", mode);
  }

  /** Not supported: it fails, naming the formats that are. */
  csv(path: string, mode?: WriteMode | WriteOptions): Promise<void> {
    return this.save(path, "csv", mode);
  }

  /** Not supported: it fails, naming the formats that are. */
  json(path: string, mode?: WriteMode | WriteOptions): Promise<void> {
    return this.save(path, "json", mode);
  }

  /** Not supported: it fails, naming the formats that are. */
  orc(path: string, mode?: WriteMode | WriteOptions): Promise<void> {
    return this.save(path, "orc", mode);
  }

  #setArguments(named: Readonly<Record<string, string | WriteOptions | undefined>>): void {
    for (const [name, given] of Object.entries(named)) this.options(isPlainObject(given) ? given : { [name]: given });
  }
}

function saveModeOf(mode: string = "error"): SaveMode {
  const saveMode = MODES.get(mode.toLowerCase());
  if (saveMode === undefined) {
    const known = [...MODES.keys()].join('", "');
    throw analysisError(
      "INVALID_SAVE_MODE",
      `The specified save mode "${mode}" is invalid. Valid save modes include "${known}".`,
    );
  }
  return saveMode;
}

async function save(
  query: Query,
  { path, format = "parquet", mode, ...given }: Options,
  marker?: string,
): Promise<void> {
  const saveMode = saveModeOf(mode);
  if (format.toLowerCase() === "noop") {
    await query.execution.noop();
    return;
  }
  const writer = writerNamed(format);
  if (path === undefined) throw analysisError("DATA_SOURCE_OPTION_IS_REQUIRED", "Give the path to write to.");
  const schema = schemaOf(query.plan);
  if (schema.length === 0)
    throw analysisError("EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE", "There are no columns to write.");
  checkUniqueNames(schema.map(({ name }) => name));

  const { backend, cache } = query.session;
  const options = { compression: query.settings.get("spark.sql.parquet.compression.codec"), ...given };
  const target = localPath(path);
  const written = await commitWrite({
    path: target,
    mode: saveMode,
    marker,
    ending: writer.prepare(options, schema),
    inputs: cache.filesOf(query.plan),
    async run(folder) {
      const sink: FileSink = { format, options, schema, folder };
      const files = await query.execution.run<string | null>(format, { kind: "write", sink });
      return files.length > 0 ? files : writeEmptyFile(sink, backend, query.settings);
    },
  });
  if (written) await cache.refreshPath(target);
}

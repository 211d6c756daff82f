import { loadRelation } from "../../sources/load-relation.ts";
import { toOptions, type Options, type OptionValue } from "../../sources/options.ts";
import { Frame } from "../../sql/session/frame.ts";
import type { Session } from "../../sql/session/session.ts";
import { analyzed } from "../../sql/tree/parsed-builders.ts";
import type { SparkSession } from "../spark-session.ts";
import { StructType, type SchemaLike } from "../struct-type.ts";
import { flatten, isPlainObject, listOf, type Many } from "./arguments.ts";
import { DataFrame } from "./dataframe.ts";

type Paths = string | readonly string[];

export interface ReadOptions {
  readonly schema?: SchemaLike;
  /** Reads the files in all subfolders, whatever they are called. */
  readonly recursiveFileLookup?: boolean;
  readonly [option: string]: OptionValue | SchemaLike;
}

export interface CsvReadOptions extends ReadOptions {
  /** The first line has the columns' names. */
  readonly header?: boolean;
  /** Finds the columns' types, by a job that reads all the data. Otherwise they are strings. */
  readonly inferSchema?: boolean;
  readonly sep?: string;
  readonly quote?: string;
  /** A backslash by default. Files from spreadsheets need '"'. */
  readonly escape?: string;
  readonly nullValue?: string;
  /** Allows line breaks inside quotes. Such a file is not split. */
  readonly multiLine?: boolean;
  readonly encoding?: string;
  readonly dateFormat?: string;
  readonly timestampFormat?: string;
  readonly mode?: "PERMISSIVE" | "DROPMALFORMED" | "FAILFAST";
}

/** Makes DataFrames from files, folders and globs. */
export class DataFrameReader {
  readonly #spark: SparkSession;
  readonly #session: Session;
  #schema: SchemaLike | undefined;
  #options: Options = {};

  constructor(spark: SparkSession, session: Session) {
    this.#spark = spark;
    this.#session = session;
  }

  /** "parquet", the default, or "csv". */
  format(source: string): this {
    return this.option("format", source);
  }

  /** Gives the columns, such as "id INT, name STRING", so that no job is needed to find them. */
  schema(schema: SchemaLike): this {
    this.#schema = schema;
    return this;
  }

  /** Sets one option, such as "header". */
  option(key: string, value: OptionValue): this {
    return this.options({ [key]: value });
  }

  /** Sets several options. */
  options({ schema, ...options }: ReadOptions): this {
    this.#options = { ...this.#options, ...toOptions(options as Record<string, OptionValue>) };
    return schema === undefined ? this : this.schema(schema);
  }

  /** Reads with the format and options that were set. */
  load(path?: Paths | ReadOptions, format?: string | ReadOptions, schema?: SchemaLike | ReadOptions): DataFrame {
    if (isPlainObject(path)) return this.options(path).load();
    for (const [name, given] of Object.entries({ format, schema })) {
      this.options(isPlainObject(given) ? (given as ReadOptions) : { [name]: given ?? undefined });
    }
    const { format: name = "parquet", path: pathOption = [], ...options } = this.#options;
    const paths = listOf((path as Paths | undefined) ?? pathOption);
    const given = this.#schema;
    const { backend } = this.#session;
    const frame = new Frame(this.#session, [], async (_, settings) => {
      const read = { format: name, paths, options, schema: given === undefined ? undefined : StructType.read(given) };
      return analyzed(await loadRelation(read, backend, settings));
    });
    return new DataFrame(this.#spark, frame);
  }

  /** Reads CSV: `csv("trips.csv", { header: true, inferSchema: true })`. */
  csv(path: Paths, schema?: SchemaLike | CsvReadOptions, options: CsvReadOptions = {}): DataFrame {
    return this.options(options).load(path, "csv", schema);
  }

  /** Reads Parquet. Folders such as `year=2024` become columns. */
  parquet(...paths: Many<string | ReadOptions>): DataFrame {
    const args = flatten(paths);
    const options = isPlainObject(args.at(-1)) ? (args.pop() as ReadOptions) : {};
    return this.load(args as string[], "parquet", options);
  }

  /** Not supported: it fails, naming the formats that are. */
  json(path: Paths, schema?: SchemaLike | ReadOptions): DataFrame {
    return this.load(path, "json", schema);
  }

  /** Not supported: it fails, naming the formats that are. */
  orc(path: Paths, options?: ReadOptions): DataFrame {
    return this.load(path, "orc", options);
  }

  /** Not supported: use `sc.textFile`. */
  text(paths: Paths, options?: ReadOptions): DataFrame {
    return this.load(paths, "text", options);
  }

  /** The same as `spark.table`. */
  table(tableName: string): DataFrame {
    return this.#spark.table(tableName);
  }
}

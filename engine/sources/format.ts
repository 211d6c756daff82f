// What a file format provides. The driver checks options and infers; executors inspect, read and write.
import type { Batch } from "../sql/runtime/batch.ts";
import type { FileContext } from "../sql/runtime/file-access.ts";
import type { Field, Schema } from "../sql/types/data-type.ts";
import type { ListedFile } from "./list-files.ts";
import type { Options } from "./options.ts";
import type { SourceFilter } from "./pruning.ts";
import type { FilePiece } from "./splits.ts";

export interface ReadRequest {
  readonly options: Options;
  /** Every column that the files hold. */
  readonly schema: Schema;
  /** The columns to read, as places in `schema`. */
  readonly ordinals: readonly number[];
  /** A format may leave out rows that cannot pass it. */
  readonly filter: SourceFilter;
}

/** Runs a job that puts a JSON question to the format's `inspect` for each piece, and gives the answers. */
export type Inspector = <Answer>(pieces: readonly (readonly FilePiece[])[], question: unknown) => Promise<Answer[]>;

export interface Inference {
  readonly options: Options;
  /** The files that are not empty. */
  readonly files: readonly ListedFile[];
  /** The files as a scan would split them. */
  readonly partitions: readonly (readonly FilePiece[])[];
  readonly inspect: Inspector;
}

export interface FileWriter {
  /** Checks the options and columns, and gives the ending of the files' names. */
  prepare(options: Options, schema: Schema): string;
  /** Writes a SELECT with positional columns into one file, and gives the number of rows. */
  write(select: string, file: string, schema: Schema, options: Options, context: FileContext): Promise<number>;
}

export interface FileFormat {
  /** Refuses the options that are not supported. */
  checkOptions(options: Options): void;
  supports(field: Field): boolean;
  isSplittable(path: string, options: Options): boolean;
  inferSchema(inference: Inference): Promise<Schema>;
  /** Signs, at the start of a file, that the options do not fit it. Each names its cause and its fix. */
  diagnose?(file: ListedFile, options: Options, schema: Schema): Promise<string[]>;
  inspect(question: unknown, piece: FilePiece, options: Options, context: FileContext): Promise<unknown>;
  /** Reads each piece through `namingFile`, and adds to the task's input metrics. A batch may span pieces. */
  read(request: ReadRequest, pieces: readonly FilePiece[], context: FileContext): AsyncIterable<Batch>;
  readonly writer?: FileWriter;
}

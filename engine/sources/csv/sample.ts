import type { Schema } from "../../sql/types/data-type.ts";
import type { Options } from "../options.ts";
import type { CsvOptions } from "./csv-options.ts";
import type { Fields } from "./tokenizer.ts";

/** The start of a file, and how it is being read. */
export interface Sample {
  readonly text: string;
  readonly records: readonly Fields[];
  readonly options: CsvOptions;
  /** An option that the user gave is taken as meant. */
  readonly given: Options;
  readonly schema: Schema;
}

/** The code that sets an option. */
export function fix(name: string, value: string | boolean): string {
  return `.option("${name}", ${value === '"' ? `'"'` : JSON.stringify(value)})`;
}

import { boolean } from "../../config/parse.ts";
import { SparkError } from "../../errors.ts";
import { field, sameType, sqlTypeName, type Field, type Schema } from "../../sql/types/data-type.ts";
import type { FileFormat } from "../format.ts";
import { LISTING_OPTIONS, option, refuseOtherOptions } from "../options.ts";
import { wholeFile } from "../splits.ts";
import { findByName } from "./convert.ts";
import { columnsOf } from "./parquet-schema.ts";
import { readParquet } from "./read.ts";
import { withIntervals } from "./spark-metadata.ts";
import { parquetWriter } from "./write.ts";

export const parquet: FileFormat = {
  checkOptions: (options) => refuseOtherOptions(options, [...LISTING_OPTIONS, "mergeSchema"], "Parquet reader"),
  supports: ({ type }) => type.kind !== "calendarInterval",
  isSplittable: () => true,

  async inferSchema({ options, files, inspect }) {
    const read = option(options, "mergeSchema", boolean, false) ? files : files.slice(0, 1);
    return mergeSchemas(await inspect<Schema>([read.map(wholeFile)], null));
  },

  async inspect(_question, piece, _options, context) {
    const columns = (await columnsOf(piece.path, context)).map((column) => {
      if ("error" in column) throw column.error;
      return field(column.name, column.type);
    });
    return withIntervals(columns, piece.path, context);
  },

  read: readParquet,
  writer: parquetWriter,
};

function mergeSchemas([first = [], ...others]: readonly Schema[]): Schema {
  const merged: Field[] = [...first];
  for (const column of others.flat()) {
    const known = merged[findByName(merged, column.name)];
    if (known === undefined) merged.push(column);
    else if (!sameType(known.type, column.type)) {
      const types = `"${sqlTypeName(known.type)}" in one file and "${sqlTypeName(column.type)}" in another`;
      throw new SparkError("CANNOT_MERGE_SCHEMAS", `The column \`${column.name}\` is ${types}.`);
    }
  }
  return merged;
}

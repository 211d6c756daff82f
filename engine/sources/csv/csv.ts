import { isAnsiInterval, isNested } from "../../sql/types/data-type.ts";
import type { FileFormat } from "../format.ts";
import { isGzip } from "../text-pieces.ts";
import { csvOptions } from "./csv-options.ts";
import { diagnoseCsv } from "./diagnose.ts";
import { inferCsvSchema, inspectCsv } from "./infer.ts";
import { readCsv } from "./read.ts";

export const csv: FileFormat = {
  checkOptions: (options) => void csvOptions(options),
  supports: ({ type }) => !isNested(type) && !isAnsiInterval(type) && type.kind !== "calendarInterval",
  isSplittable(path, given) {
    const { multiLine, encoding } = csvOptions(given);
    return !isGzip(path) && !multiLine && !encoding.startsWith("utf-16");
  },
  inferSchema: inferCsvSchema,
  diagnose: diagnoseCsv,
  inspect: inspectCsv,
  read: readCsv,
};

import { castSql } from "../../codegen/cast.ts";
import { formatDatetimeSql } from "../../codegen/datetime-pattern.ts";
import { routine, typeArgument } from "../../codegen/routine.ts";
import { ifElse, struct, typed } from "../../codegen/sql-text.ts";
import {
  BINARY,
  DOUBLE,
  INTEGER,
  STRING,
  TIMESTAMP,
  field,
  isDatetime,
  isFloating,
  isNumeric,
  structOf,
} from "../../types/data-type.ts";
import { decimalFor } from "../../types/decimal.ts";
import { constantString } from "../constants.ts";
import { type Family, type ScalarFunction, scalar } from "../definition.ts";
import { unexpectedType, unsupported } from "../helpers.ts";
import { ANY, NUMERIC, oneOf, plain, rest } from "../parameters.ts";
import { pictureOf } from "../routines/number-pictures.ts";
import { patternOf } from "./date-conversion.ts";

const BYTE_FORMATS: Readonly<Record<string, (bytes: string) => string>> = {
  hex: (bytes) => `hex(${bytes})`,
  base64: (bytes) => routine("base64", bytes),
  "utf-8": (bytes) => routine("decode", bytes, "'UTF-8'"),
};

function numberReader(strict: boolean, doc: string): ScalarFunction {
  return scalar({
    doc,
    params: { col: STRING, format: STRING },
    returns: ({ format }, site) =>
      pictureOf(constantString(format) ?? site.mismatch("NON_FOLDABLE_INPUT", "The format must be a constant.")).type,
    nulls: "partial",
    sql: ({ col, format }) => routine("toNumber", col, format, strict),
  });
}

export const FORMATTING: Family = {
  format_string: scalar({
    doc: "Fills in a Java format, such as '%s has %,d at %.2f'.",
    aliases: ["printf"],
    params: { format: plain(STRING), cols: rest(ANY, 0) },
    returns: STRING,
    nulls: ({ format }) => format.nullable,
    sql: ({ format, cols }, { args }) =>
      routine(
        "formatString",
        format,
        typeArgument(structOf(args.cols.map(({ type }) => field("", type)))),
        struct(cols),
      ),
  }),
  format_number: scalar({
    doc: "Writes a number with commas and `d` decimal places, or by a pattern such as '#,##0.00'.",
    params: { col: NUMERIC, d: plain(oneOf(INTEGER, STRING)) },
    returns: STRING,
    nulls: "partial",
    sql: ({ col, d }, { args, timeZone }) => {
      const isDouble = isFloating(args.col.type);
      const text = isDouble ? castSql(typed(col, DOUBLE), DOUBLE, STRING, { timeZone }) : typed(col, STRING);
      return routine(
        "formatNumber",
        text,
        isDouble,
        args.d.type.kind === "string" ? d : ifElse(`${d} >= 0`, `'#,##0.' || repeat('0', ${d})`),
      );
    },
  }),
  to_number: numberReader(true, "Reads a DECIMAL by a format such as '$9,999.99'."),
  try_to_number: numberReader(false, "Like `to_number`, but null for text that does not match."),
  to_char: scalar({
    doc: "Writes a number by a format such as '$9,999.99', a date by a Java pattern, or bytes as 'hex', 'base64' or 'utf-8'.",
    aliases: ["to_varchar"],
    params: { col: ANY, format: STRING },
    coerce: ({ col: { type }, format }, site) => {
      if (isDatetime(type)) return { col: TIMESTAMP };
      if (type.kind === "binary")
        return BYTE_FORMATS[constantString(format)?.toLowerCase() ?? ""]
          ? { col: BINARY }
          : unsupported("This format of BINARY", site);
      return {
        col:
          isNumeric(type) || type.kind === "string" || type.kind === "null"
            ? decimalFor(type)
            : unexpectedType(type, "a number, date or binary", site),
      };
    },
    returns: STRING,
    display: ({ col, format }, _, [type]) => {
      if (type?.kind === "binary")
        return format.toLowerCase() === "utf-8" ? `decode(${col}, ${format})` : `${format}(${col})`;
      return `${type?.kind === "timestamp" ? "date_format" : "to_char"}(${col}, ${format})`;
    },
    sql: ({ col, format }, { args, timeZone }) => {
      const { type } = args.col;
      if (type.kind === "decimal") return routine("toChar", col, type.scale, format);
      if (type.kind === "timestamp") return formatDatetimeSql(col, type, patternOf(args.format, format), timeZone);
      return BYTE_FORMATS[constantString(args.format)?.toLowerCase() ?? ""]?.(col) ?? "NULL";
    },
  }),
};

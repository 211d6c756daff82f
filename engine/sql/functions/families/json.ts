import { refuseOtherOptions, toOptions } from "../../../sources/options.ts";
import { routine, typeArgument } from "../../codegen/routine.ts";
import { quote } from "../../codegen/sql-text.ts";
import type { Expression } from "../../tree/expression.ts";
import {
  type DataType,
  INTEGER,
  STRING,
  arrayOf,
  asNullable,
  containsType,
  field,
  isNested,
  mapOf,
  sqlTypeName,
} from "../../types/data-type.ts";
import { duckType } from "../../types/duck-type.ts";
import { constantString, constantValue } from "../constants.ts";
import { type Family, type ScalarFunction, type Site, generator, scalar } from "../definition.ts";
import { unsupported } from "../helpers.ts";
import { csvSchema, jsonSchema } from "../infer-schema.ts";
import { ANY, STRUCT, constant, optional, plain, rest, typeClass } from "../parameters.ts";
import { parseJson } from "../routines/json-text.ts";

const OPTIONS = optional(
  constant(typeClass("OPTIONS", (type) => (type.kind === "map" ? mapOf(STRING, STRING) : undefined))),
);
const DATE_OPTIONS = ["dateFormat", "timestampFormat", "timestampNTZFormat", "timeZone"];
const READ_OPTIONS = [...DATE_OPTIONS, "mode", "columnNameOfCorruptRecord"];
const DIALECT_OPTIONS = ["sep", "delimiter", "quote", "escape", "nullValue"];
const CSV_READ_OPTIONS = [...READ_OPTIONS, ...DIALECT_OPTIONS, "ignoreLeadingWhiteSpace", "ignoreTrailingWhiteSpace"];

function givenOptions(arg: Expression | undefined): ReturnType<typeof toOptions> {
  return toOptions(Object.fromEntries((constantValue(arg) ?? []) as readonly (readonly [string, string])[]));
}

function checkOptions(arg: Expression | undefined, supported: readonly string[], site: Site): void {
  if (arg !== undefined && constantValue(arg) === undefined) unsupported(`A computed option of \`${site.name}\``, site);
  const options = givenOptions(arg);
  refuseOtherOptions(options, supported, `function \`${site.name}\``);
  if (!/^(PERMISSIVE|FAILFAST)$/i.test(options.mode ?? "PERMISSIVE"))
    site.fail("PARSE_MODE_UNSUPPORTED", "The mode must be PERMISSIVE or FAILFAST.");
}

function optionsJson(arg: Expression | undefined, timeZone: string): string {
  return JSON.stringify({ timezone: timeZone, ...givenOptions(arg) });
}

/** The analyzer has turned the schema's text into the type of a null. */
function reader(
  name: "fromJson" | "fromCsv",
  supported: readonly string[],
  doc: string,
  check: (type: DataType, site: Site) => void,
): ScalarFunction {
  return scalar({
    doc,
    params: { col: STRING, schema: plain(ANY), options: OPTIONS },
    returns: ({ schema, options }, site) => {
      checkOptions(options, supported, site);
      check(schema.type, site);
      return asNullable(schema.type);
    },
    nulls: "maybe",
    display: ({ col }, called) => `${called}(${col})`,
    sql: ({ col }, { args, type, timeZone }) => {
      const json = routine(name, col, typeArgument(type), quote(optionsJson(args.options, timeZone)));
      // Bytes arrive as escapes, which only a cast from VARCHAR reads.
      return `CAST(CAST(${json} AS JSON) AS ${duckType(type).replaceAll("BLOB", "VARCHAR")})`;
    },
  });
}

function writer(
  name: "toJson" | "toCsv",
  accepts: typeof ANY,
  supported: readonly string[],
  doc: string,
): ScalarFunction {
  return scalar({
    doc,
    params: { col: accepts, options: OPTIONS },
    returns: ({ col, options }, site) => {
      checkOptions(options, supported, site);
      return isNested(col.type)
        ? STRING
        : site.mismatch("INVALID_JSON_SCHEMA", "The input must be a struct, an array or a map.");
    },
    nulls: "maybe",
    display: ({ col }, called) => `${called}(${col})`,
    sql: ({ col }, { args, timeZone }) =>
      routine(name, col, typeArgument(args.col.type), quote(optionsJson(args.options, timeZone))),
  });
}

function schemaOf(
  supported: readonly string[],
  doc: string,
  infer: (text: string, options: string) => DataType | undefined,
): ScalarFunction {
  const schemaText = (sample: Expression | undefined, options?: Expression): string | undefined => {
    const text = constantString(sample);
    const type = text === undefined ? undefined : infer(text, optionsJson(options, "UTC"));
    return type && sqlTypeName(type);
  };
  return scalar({
    doc,
    params: { sample: constant(STRING), options: OPTIONS },
    returns: ({ sample, options }, site) => {
      checkOptions(options, supported, site);
      return schemaText(sample, options) === undefined
        ? site.mismatch("UNEXPECTED_NULL", "The sample must be a well-formed string literal.")
        : STRING;
    },
    display: ({ sample }, called) => `${called}(${sample})`,
    fold: ({ sample, options }) => schemaText(sample, options),
    sql: (_, { args }) => quote(schemaText(args.sample, args.options) ?? ""),
  });
}

export const JSON_AND_CSV: Family = {
  get_json_object: scalar({
    doc: "The text at a path, such as '$.items[0].name', or null.",
    params: { col: STRING, path: plain(STRING) },
    returns: STRING,
    nulls: "partial",
    sql: ({ col, path }) => routine("jsonPath", col, path),
  }),
  json_tuple: generator({
    doc: "One row with these top-level fields of a JSON object, as text.",
    params: { col: STRING, names: rest(plain(STRING)) },
    fields: ({ names }) => names.map((_, index) => field(`c${index}`, STRING)),
    lists: ({ col, names }) => names.map((name) => `[${routine("jsonField", col, name)}]`),
  }),
  json_array_length: scalar({
    doc: "The number of elements in a JSON array, or null for anything else.",
    params: { col: STRING },
    returns: INTEGER,
    nulls: "partial",
    sql: ({ col }) => routine("jsonLength", col),
  }),
  json_object_keys: scalar({
    doc: "The keys of a JSON object, or null for anything else.",
    params: { col: STRING },
    returns: arrayOf(STRING),
    nulls: "partial",
    sql: ({ col }) => routine("jsonKeys", col),
  }),
  from_json: reader(
    "fromJson",
    READ_OPTIONS,
    "Reads JSON by a schema, such as 'a INT, b ARRAY<STRING>'. What does not fit becomes null.",
    (type, site) => {
      if (!isNested(type)) site.mismatch("INVALID_JSON_SCHEMA", "The schema must be a struct, an array or a map.");
      if (containsType(type, (inner) => inner.kind === "map" && inner.key.kind !== "string"))
        site.mismatch("INVALID_JSON_MAP_KEY_TYPE", "A map's keys must be STRING.");
    },
  ),
  to_json: writer(
    "toJson",
    ANY,
    [...DATE_OPTIONS, "ignoreNullFields"],
    "A struct, array or map as JSON. Null fields are left out.",
  ),
  schema_of_json: schemaOf([], "The schema of a sample of JSON, for `from_json`.", (text) => {
    const json = parseJson(text);
    return json === undefined ? undefined : jsonSchema(json);
  }),
  from_csv: reader(
    "fromCsv",
    CSV_READ_OPTIONS,
    "Reads one line of CSV by a schema, such as 'a INT, b STRING'.",
    (type, site) => {
      if (type.kind !== "struct" || type.fields.some((member) => isNested(member.type)))
        site.fail("UNSUPPORTED_DATATYPE", "CSV needs a struct of flat fields.");
    },
  ),
  to_csv: writer("toCsv", STRUCT, [...DATE_OPTIONS, ...DIALECT_OPTIONS], "A struct as one line of CSV."),
  schema_of_csv: schemaOf(CSV_READ_OPTIONS, "The schema of a sample line of CSV, for `from_csv`.", csvSchema),
};

import { castSql } from "../../codegen/cast.ts";
import { orderKeySql } from "../../codegen/order-key.ts";
import { ifElse, quote, raise } from "../../codegen/sql-text.ts";
import { widerType } from "../../types/coercion.ts";
import { BOOLEAN, DOUBLE, FLOAT, INTEGER, LONG, NULL, STRING, isNested, typeName } from "../../types/data-type.ts";
import { type Family, type ScalarFunction, scalar } from "../definition.ts";
import { alternate, anyNullable, commonType, ordered, unexpectedType } from "../helpers.ts";
import { ANY, NUMERIC, oneOf, optional, plain, rest } from "../parameters.ts";

/** CASE's arguments are conditions and values in turn, and perhaps one more value. */
function branchesOf<T>(parts: readonly T[]): { conditions: T[]; values: T[]; otherwise: T | undefined } {
  const [conditions, values] = alternate(parts);
  return { otherwise: parts.length % 2 === 1 ? conditions.pop() : undefined, conditions, values };
}

function caseText(parts: readonly string[]): string {
  const { conditions, values, otherwise } = branchesOf(parts);
  const branches = conditions.map((condition, index) => `WHEN ${condition} THEN ${values[index]}`);
  return `CASE ${branches.join(" ")}${otherwise === undefined ? "" : ` ELSE ${otherwise}`} END`;
}

function extreme(name: "greatest" | "least", doc: string): ScalarFunction {
  return scalar({
    doc,
    params: { cols: rest(ANY, 2) },
    coerce: ({ cols }, site) => {
      const mixed =
        cols.some(({ type }) => type.kind === "string") &&
        cols.some(({ type }) => type.kind !== "string" && type.kind !== "null");
      if (mixed) site.mismatch("DATA_DIFF_TYPES", `The input to \`${name}\` should all be the same type.`);
      return { cols: ordered(commonType(cols, site), site) };
    },
    returns: ({ cols }, site) => commonType(cols, site),
    nulls: ({ cols }) => cols.every((col) => col.nullable),
    sql: ({ cols }, { type }) => {
      if (!isNested(type)) return `${name}(${cols.join(", ")})`;
      const keyed = cols.map((col) =>
        ifElse(`${col} IS NOT NULL`, `{'key': ${orderKeySql(col, type)}, 'value': ${col}}`),
      );
      return `struct_extract(${name}(${keyed.join(", ")}), 'value')`;
    },
  });
}

const FLOATING = oneOf(DOUBLE, FLOAT);
const userError = (message: string): string => raise("USER_RAISED_EXCEPTION", "{}", message);

export const CONDITIONAL: Family = {
  case: scalar({
    doc: "The value of the first branch whose condition is true.",
    hidden: true,
    params: { parts: rest(ANY, 2) },
    coerce: ({ parts }, site) => {
      const { conditions, values, otherwise } = branchesOf(parts);
      for (const { type } of conditions) if (type.kind !== "boolean") unexpectedType(type, "a BOOLEAN condition", site);
      const type = commonType([...values, otherwise], site);
      return { parts: parts.map((_, index) => (index % 2 === 0 && index < conditions.length * 2 ? BOOLEAN : type)) };
    },
    returns: ({ parts }, site) => commonType([...branchesOf(parts).values, branchesOf(parts).otherwise], site),
    nulls: ({ parts }) => anyNullable(branchesOf(parts).values) || (branchesOf(parts).otherwise?.nullable ?? true),
    display: ({ parts }) => caseText(parts),
    sql: ({ parts }) => caseText(parts),
  }),
  if: scalar({
    doc: "The second argument if the condition is true, else the third.",
    params: { condition: BOOLEAN, whenTrue: ANY, whenFalse: ANY },
    coerce: ({ whenTrue, whenFalse }, site) => {
      const type = commonType([whenTrue, whenFalse], site);
      return { whenTrue: type, whenFalse: type };
    },
    returns: ({ whenTrue, whenFalse }, site) => commonType([whenTrue, whenFalse], site),
    nulls: ({ whenTrue, whenFalse }) => anyNullable([whenTrue, whenFalse]),
    display: ({ condition, whenTrue, whenFalse }) => `(IF(${condition}, ${whenTrue}, ${whenFalse}))`,
    sql: ({ condition, whenTrue, whenFalse }) => ifElse(condition, whenTrue, whenFalse),
  }),
  coalesce: scalar({
    doc: "The first argument that is not null.",
    params: { cols: rest(ANY) },
    coerce: ({ cols }, site) => ({ cols: commonType(cols, site) }),
    returns: ({ cols }, site) => commonType(cols, site),
    nulls: ({ cols }) => cols.every((col) => col.nullable),
    sql: ({ cols }) => `coalesce(${cols.join(", ")})`,
  }),
  nvl: scalar({
    doc: "The value, or the fallback if it is null.",
    aliases: ["ifnull"],
    params: { col: ANY, fallback: ANY },
    coerce: ({ col, fallback }, site) => ({
      col: commonType([col, fallback], site),
      fallback: commonType([col, fallback], site),
    }),
    returns: ({ col, fallback }, site) => commonType([col, fallback], site),
    nulls: ({ col, fallback }) => col.nullable && fallback.nullable,
    sql: ({ col, fallback }) => `coalesce(${col}, ${fallback})`,
  }),
  nvl2: scalar({
    doc: "The second argument if the first is not null, else the third.",
    params: { col: ANY, present: ANY, absent: ANY },
    coerce: ({ present, absent }, site) => ({
      present: commonType([present, absent], site),
      absent: commonType([present, absent], site),
    }),
    returns: ({ present, absent }, site) => commonType([present, absent], site),
    nulls: ({ present, absent }) => anyNullable([present, absent]),
    sql: ({ col, present, absent }) => ifElse(`${col} IS NOT NULL`, present, absent),
  }),
  nullif: scalar({
    doc: "Null if the two are equal, else the first.",
    params: { col: ANY, other: ANY },
    coerce: ({ col, other }, site) => ({
      other: ordered(commonType([col, other], site, "BINARY_OP_DIFF_TYPES"), site),
    }),
    returns: ({ col }) => col.type,
    nulls: "maybe",
    sql: ({ col, other }, { args, timeZone }) =>
      ifElse(`${castSql(col, args.col.type, args.other.type, { timeZone })} = ${other}`, "NULL", col),
  }),
  nullifzero: scalar({
    doc: "Null for zero, else the number.",
    params: { col: NUMERIC },
    returns: ({ col }) => col.type,
    nulls: "partial",
    sql: ({ col }) => ifElse(`${col} <> 0`, col),
  }),
  zeroifnull: scalar({
    doc: "Zero for null, else the number.",
    params: { col: ANY },
    coerce: ({ col }, site) => ({ col: commonType([col, { type: INTEGER }], site) }),
    returns: ({ col }) => widerType(col.type, INTEGER) ?? col.type,
    nulls: "never",
    sql: ({ col }) => `coalesce(${col}, 0)`,
  }),
  nanvl: scalar({
    doc: "The value, or the fallback if it is NaN.",
    params: { col: FLOATING, fallback: FLOATING },
    coerce: ({ col, fallback }, site) => ({
      col: commonType([col, fallback], site),
      fallback: commonType([col, fallback], site),
    }),
    returns: ({ col }) => col.type,
    nulls: ({ col, fallback }) => anyNullable([col, fallback]),
    sql: ({ col, fallback }) => ifElse(`isnan(${col})`, fallback, col),
  }),
  greatest: extreme("greatest", "The largest of the arguments, skipping nulls."),
  least: extreme("least", "The smallest of the arguments, skipping nulls."),
  raise_error: scalar({
    doc: "Fails the query with this message.",
    params: { message: plain(STRING) },
    returns: NULL,
    nulls: "maybe",
    display: ({ message }) => `raise_error(USER_RAISED_EXCEPTION, map(errorMessage, ${message}))`,
    sql: ({ message }) => userError(message),
  }),
  assert_true: scalar({
    doc: "Null if the condition is true. Otherwise it fails the query.",
    params: { condition: BOOLEAN, message: optional(plain(STRING)) },
    returns: NULL,
    nulls: "maybe",
    display: ({ condition, message }) => `assert_true(${condition}, ${message ?? `'${condition}' is not true!`})`,
    sql: ({ condition, message }) =>
      ifElse(condition, "NULL", userError(message ?? quote("The condition is not true!"))),
  }),
  single_row_value: scalar({
    doc: "The value of a scalar subquery, which must not have given several rows.",
    hidden: true,
    params: { rows: LONG, value: ANY },
    returns: ({ value }) => value.type,
    nulls: "maybe",
    sql: ({ rows, value }) =>
      ifElse(
        `${rows} > 1`,
        raise("SCALAR_SUBQUERY_TOO_MANY_ROWS", "More than one row returned by a subquery used as an expression."),
        value,
      ),
  }),
  typeof: scalar({
    doc: "The name of the argument's type.",
    params: { col: ANY },
    returns: STRING,
    nulls: "never",
    sql: (_, { args }) => quote(typeName(args.col.type)),
  }),
};

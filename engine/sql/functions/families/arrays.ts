import { ifElse, raise, struct, typed, unlessNull } from "../../codegen/sql-text.ts";
import type { Expression } from "../../tree/expression.ts";
import {
  BOOLEAN,
  type DataType,
  INTEGER,
  LONG,
  STRING,
  arrayOf,
  field,
  isNested,
  structOf,
} from "../../types/data-type.ts";
import { constantValue } from "../constants.ts";
import { type Family, type ScalarFunction, type Site, scalar } from "../definition.ts";
import { anyNullable, commonType, elementType, holdsNulls, ordered, unexpectedType } from "../helpers.ts";
import { ANY, ARRAY, MAP, constant, defaulted, oneOf, optional, plain, rest } from "../parameters.ts";
import { distinctItems, hasNull, holds, sortedItems, withElement } from "./lists.ts";
import { joinedSql } from "./strings.ts";

const SEARCH = { col: ARRAY, value: plain(ANY) };
const TWO_ARRAYS = { left: ARRAY, right: ARRAY };

function searched({ col, value }: { col: Expression; value: Expression }, site: Site): ReturnType<typeof withElement> {
  if (value.type.kind === "null" && site.name !== "array_remove")
    site.mismatch("NULL_TYPE", `\`${site.name}\` cannot take an untyped NULL.`);
  const types = withElement(col, value, site);
  ordered(types.value, site);
  return types;
}

function matched(
  { left, right }: { left: Expression; right: Expression },
  site: Site,
): { left: DataType; right: DataType } {
  const sameKind = (elementType(left).kind === "string") === (elementType(right).kind === "string");
  if (!sameKind && elementType(left).kind !== "null" && elementType(right).kind !== "null") {
    site.mismatch("BINARY_ARRAY_DIFF_TYPES", `\`${site.name}\` needs two arrays with the same type of element.`);
  }
  const type = ordered(commonType([left, right], site, "BINARY_ARRAY_DIFF_TYPES"), site);
  return { left: type, right: type };
}

function setOperation(
  doc: string,
  keepsNull: (left: boolean, right: boolean) => boolean,
  sql: (left: string, right: string) => string,
): ScalarFunction {
  return scalar({
    doc,
    params: TWO_ARRAYS,
    coerce: matched,
    returns: ({ left, right }) => arrayOf(elementType(left), keepsNull(holdsNulls(left), holdsNulls(right))),
    sql: ({ left, right }) => unlessNull([left, right], distinctItems(sql(left, right))),
  });
}

function adding(doc: string, sql: (list: string, item: string) => string): ScalarFunction {
  return scalar({
    doc,
    params: SEARCH,
    coerce: ({ col, value }, site) => withElement(col, value, site),
    returns: ({ col }) => arrayOf(elementType(col)),
    nulls: ({ col }) => col.nullable,
    sql: ({ col, value }) => unlessNull([col], sql(col, `[${value}]`)),
  });
}

function extreme(name: "min" | "max", doc: string): ScalarFunction {
  return scalar({
    doc,
    params: { col: ARRAY },
    returns: ({ col }, site) => ordered(elementType(col), site),
    nulls: "partial",
    sql: ({ col }, { type }) =>
      isNested(type) ? `${sortedItems(col, type, name === "min" ? "ASC" : "DESC", "LAST")}[1]` : `list_${name}(${col})`,
  });
}

/** `arrays_zip` names a field after its column, or else by its place. */
function zippedName(arg: Expression, index: number): string {
  if (arg.kind === "attribute" || arg.kind === "alias" || arg.kind === "field") return arg.name;
  // A field of an array of structs is a `transform` that reads it.
  const [, reader] = arg.kind === "call" ? arg.args : [];
  return reader?.kind === "lambda" && reader.body.kind === "field" ? reader.body.name : String(index);
}

function insertSql(list: string, pos: string, value: string): string {
  const nulls = (count: string): string => `list_resize([${value}][1:0], greatest(${count}, 0))`;
  const before = ifElse(`${pos} > 0`, `${pos} - 1`, `len(${list}) + ${pos} + 1`);
  const parts = [
    `${list}[1:greatest(${before}, 0)]`,
    nulls(`${before} - len(${list})`),
    `[${value}]`,
    nulls(`- ${before}`),
    `${list}[greatest(${before}, 0) + 1:]`,
  ];
  const zero = raise("INVALID_INDEX_OF_ZERO", "The index 0 is invalid: the first element has index 1.");
  return unlessNull([list, pos], ifElse(`${pos} = 0`, zero, `list_concat(${parts.join(", ")})`));
}

function sliceSql(list: string, start: string, length: string): string {
  const first = ifElse(`${start} < 0`, `len(${list}) + ${start} + 1`, typed(start, LONG));
  const checks = [
    `WHEN ${start} = 0 THEN ${raise("INVALID_PARAMETER_VALUE.START", "`slice` expects a positive or a negative start, but got 0.")}`,
    `WHEN ${length} < 0 THEN ${raise("INVALID_PARAMETER_VALUE.LENGTH", "`slice` expects a length of at least 0, but got {}.", length)}`,
  ];
  return unlessNull(
    [list, start, length],
    `CASE ${checks.join(" ")} WHEN ${first} < 1 THEN [] ELSE list_slice(${list}, ${first}, ${first} + ${length} - 1) END`,
  );
}

export const ARRAYS: Family = {
  array: scalar({
    doc: "An array of the arguments.",
    params: { cols: rest(ANY, 0) },
    coerce: ({ cols }, site) => ({ cols: commonType(cols, site) }),
    returns: ({ cols }, site) => arrayOf(commonType(cols, site), anyNullable(cols)),
    nulls: "never",
    sql: ({ cols }) => `[${cols.join(", ")}]`,
  }),
  size: scalar({
    doc: "The number of elements in an array, or of entries in a map.",
    aliases: ["cardinality"],
    params: { col: oneOf(ARRAY, MAP) },
    returns: INTEGER,
    sql: ({ col }, { args }) => (args.col.type.kind === "map" ? `cardinality(${col})` : `len(${col})`),
  }),
  array_size: scalar({
    doc: "The number of elements.",
    params: { col: ARRAY },
    returns: INTEGER,
    sql: ({ col }) => `len(${col})`,
  }),
  array_contains: scalar({
    doc: "Whether the array holds the value. Null if it does not, but holds a null.",
    params: SEARCH,
    coerce: searched,
    returns: BOOLEAN,
    nulls: ({ col, value }) => anyNullable([col, value]) || holdsNulls(col),
    sql: ({ col, value }) => `list_contains(${col}, ${value}) OR ${ifElse(hasNull(col), "NULL", "false")}`,
  }),
  array_position: scalar({
    doc: "The value's first place, counted from 1, or 0.",
    params: SEARCH,
    coerce: searched,
    returns: LONG,
    sql: ({ col, value }) => unlessNull([col, value], `coalesce(list_position(${col}, ${value}), 0)`),
  }),
  array_remove: scalar({
    doc: "The array without the elements that equal the value.",
    params: SEARCH,
    coerce: searched,
    returns: ({ col }) => col.type,
    sql: ({ col, value }) => unlessNull([value], `list_filter(${col}, lambda item: item IS DISTINCT FROM ${value})`),
  }),
  array_append: adding("The array with a value added at the end.", (list, item) => `list_concat(${list}, ${item})`),
  array_prepend: adding("The array with a value added at the start.", (list, item) => `list_concat(${item}, ${list})`),
  array_insert: scalar({
    doc: "Inserts a value at a place, counted from 1, or from the end if negative. A gap is filled with nulls.",
    params: { col: ARRAY, pos: INTEGER, value: plain(ANY) },
    coerce: ({ col, value }, site) => withElement(col, value, site),
    returns: ({ col }) => arrayOf(elementType(col)),
    nulls: ({ col, pos }) => anyNullable([col, pos]),
    sql: ({ col, pos, value }) => insertSql(col, pos, value),
  }),
  array_distinct: scalar({
    doc: "The array without repeats.",
    params: { col: ARRAY },
    returns: ({ col }, site) => ordered(col.type, site),
    sql: ({ col }) => distinctItems(col),
  }),
  array_compact: scalar({
    doc: "The array without its nulls.",
    params: { col: ARRAY },
    returns: ({ col }) => arrayOf(elementType(col), false),
    sql: ({ col }) => `list_filter(${col}, lambda item: item IS NOT NULL)`,
  }),
  array_union: setOperation(
    "The distinct elements of either array.",
    (left, right) => left || right,
    (left, right) => `list_concat(${left}, ${right})`,
  ),
  array_intersect: setOperation(
    "The distinct elements that are in both arrays.",
    (left, right) => left && right,
    (left, right) => `list_filter(${left}, lambda item: ${holds(right, "item")})`,
  ),
  array_except: setOperation(
    "The distinct elements of the first array that the second lacks.",
    (left) => left,
    (left, right) => `list_filter(${left}, lambda item: NOT ${holds(right, "item")})`,
  ),
  arrays_overlap: scalar({
    doc: "Whether the arrays share an element. Null if they do not, neither is empty, and one holds a null.",
    params: TWO_ARRAYS,
    coerce: matched,
    returns: BOOLEAN,
    nulls: "partial",
    sql: ({ left, right }) => {
      const isUnsure = `len(${left}) > 0 AND len(${right}) > 0 AND (${hasNull(left)} OR ${hasNull(right)})`;
      return `list_has_any(${left}, ${right}) OR ${ifElse(isUnsure, "NULL", "false")}`;
    },
  }),
  array_min: extreme("min", "The smallest element, skipping nulls."),
  array_max: extreme("max", "The largest element, skipping nulls."),
  sort_array: scalar({
    doc: "Sorts upward with nulls first, or downward with nulls last.",
    params: { col: ARRAY, asc: defaulted(constant(BOOLEAN), true) },
    returns: ({ col }, site) => ordered(col.type, site),
    sql: ({ col, asc }, { args }) => {
      const [up, down] = [
        sortedItems(col, elementType(args.col), "ASC", "FIRST"),
        sortedItems(col, elementType(args.col), "DESC", "LAST"),
      ];
      return constantValue(args.asc) === true ? up : ifElse(asc, up, down);
    },
  }),
  slice: scalar({
    doc: "The `length` elements from `start`, which counts from 1, or from the end if it is negative.",
    params: { col: ARRAY, start: INTEGER, length: INTEGER },
    returns: ({ col }) => col.type,
    sql: ({ col, start, length }) => sliceSql(col, start, length),
  }),
  flatten: scalar({
    doc: "Joins an array of arrays into one. Null if any of them is.",
    params: { col: ARRAY },
    returns: ({ col }, site) =>
      elementType(col).kind === "array" ? elementType(col) : unexpectedType(col.type, "an ARRAY of ARRAY", site),
    nulls: "partial",
    sql: ({ col }) => ifElse(`NOT ${hasNull(col)}`, `flatten(${col})`),
  }),
  array_repeat: scalar({
    doc: "An array that holds the value `count` times.",
    params: { col: ANY, count: INTEGER },
    returns: ({ col }) => arrayOf(col.type, col.nullable),
    nulls: ({ count }) => count.nullable,
    sql: ({ col, count }) => unlessNull([count], `repeat([${col}], greatest(${count}, 0))`),
  }),
  array_join: scalar({
    doc: "Joins strings with a delimiter. Nulls are skipped, unless they have a replacement.",
    params: { col: arrayOf(STRING), delimiter: plain(STRING), nullReplacement: optional(plain(STRING)) },
    returns: STRING,
    sql: ({ col, delimiter, nullReplacement }) => {
      const items =
        nullReplacement === undefined ? col : `list_transform(${col}, lambda item: coalesce(item, ${nullReplacement}))`;
      return unlessNull([col, delimiter, nullReplacement ?? col], `coalesce(${joinedSql(items, delimiter)}, '')`);
    },
  }),
  arrays_zip: scalar({
    doc: "An array of structs, each with the arrays' elements at one place. Shorter arrays give nulls.",
    params: { cols: rest(ARRAY) },
    returns: ({ cols }) =>
      arrayOf(structOf(cols.map((col, index) => field(zippedName(col, index), elementType(col)))), false),
    sql: ({ cols }) => {
      const places = `generate_series(1, greatest(${cols.map((col) => `len(${col})`).join(", ")}))`;
      return unlessNull(cols, `list_transform(${places}, lambda place: ${struct(cols.map((col) => `${col}[place]`))})`);
    },
  }),
};

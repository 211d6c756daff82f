import { routine } from "../../codegen/routine.ts";
import { fieldOf, ifElse, raise, share, struct, unlessNull } from "../../codegen/sql-text.ts";
import type { Expression } from "../../tree/expression.ts";
import {
  BOOLEAN,
  type DataType,
  type MapType,
  STRING,
  arrayOf,
  containsType,
  field,
  mapOf,
  structOf,
} from "../../types/data-type.ts";
import { type Family, type Site, scalar } from "../definition.ts";
import {
  alternate,
  anyNullable,
  commonType,
  elementType,
  holdsNulls,
  keyType,
  unexpectedType,
  valueType,
} from "../helpers.ts";
import { ANY, ARRAY, MAP, defaulted, plain, rest } from "../parameters.ts";
import { hasNull } from "./lists.ts";
import { splitSql } from "./patterns.ts";

export function checkedMap(key: DataType, value: DataType, valueContainsNull: boolean, site: Site): MapType {
  if (containsType(key, ({ kind }) => kind === "map"))
    site.mismatch("INVALID_MAP_KEY_TYPE", "The key of a map cannot be or hold a MAP.");
  return mapOf(key, value, valueContainsNull);
}

/** From a list of structs of a key and a value. DuckDB refuses null and repeated keys, as Spark does. */
export function mapFromPairs(sql: string): string {
  return share(
    [sql],
    (pairs) =>
      `map(list_transform(${pairs}, lambda item: ${fieldOf("item", 0)}), list_transform(${pairs}, lambda item: ${fieldOf("item", 1)}))`,
  );
}

export function pairsOf(map: string): string {
  return `list_transform(map_entries(${map}), lambda item: ${struct(["item.key", "item.value"])})`;
}

function entryTypes(cols: readonly Expression[], site: Site): [DataType, DataType] {
  if (cols.length % 2 === 1)
    site.fail("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "The `map` requires an even number of parameters.");
  const [keys, values] = alternate(cols);
  return [commonType(keys, site, "CREATE_MAP_KEY_DIFF_TYPES"), commonType(values, site, "CREATE_MAP_VALUE_DIFF_TYPES")];
}

export const MAPS: Family = {
  map: scalar({
    doc: "A map from keys and values in turn. Fails on a null or repeated key.",
    params: { cols: rest(ANY, 0) },
    coerce: ({ cols }, site) => {
      const [key, value] = entryTypes(cols, site);
      return { cols: cols.map((_, index) => (index % 2 === 0 ? key : value)) };
    },
    returns: ({ cols }, site) => checkedMap(...entryTypes(cols, site), anyNullable(alternate(cols)[1]), site),
    nulls: "never",
    sql: ({ cols }) =>
      `map(${alternate(cols)
        .map((items) => `[${items.join(", ")}]`)
        .join(", ")})`,
  }),
  map_from_arrays: scalar({
    doc: "A map from an array of keys and one of values.",
    params: { keys: ARRAY, values: ARRAY },
    returns: ({ keys, values }, site) => checkedMap(elementType(keys), elementType(values), holdsNulls(values), site),
    sql: ({ keys, values }) =>
      ifElse(
        `len(${keys}) <> len(${values})`,
        raise("_LEGACY_ERROR_TEMP_2128", "The key array and value array must have the same length."),
        `map(${keys}, ${values})`,
      ),
  }),
  map_from_entries: scalar({
    doc: "A map from an array of structs, each a key and a value.",
    params: { col: ARRAY },
    returns: ({ col }, site) => {
      const entry = elementType(col);
      const [key, value, extra] = entry.kind === "struct" ? entry.fields : [];
      return key && value && !extra
        ? checkedMap(key.type, value.type, value.nullable, site)
        : unexpectedType(col.type, "an ARRAY of pairs", site);
    },
    nulls: "partial",
    sql: ({ col }) => ifElse(`NOT ${hasNull(col)}`, mapFromPairs(col)),
  }),
  map_keys: scalar({
    doc: "The map's keys.",
    params: { col: MAP },
    returns: ({ col }) => arrayOf(keyType(col)),
    sql: ({ col }) => `map_keys(${col})`,
  }),
  map_values: scalar({
    doc: "The map's values.",
    params: { col: MAP },
    returns: ({ col }) => arrayOf(valueType(col)),
    sql: ({ col }) => `map_values(${col})`,
  }),
  map_entries: scalar({
    doc: "The map's entries, as structs of `key` and `value`.",
    params: { col: MAP },
    returns: ({ col }) =>
      arrayOf(structOf([field("key", keyType(col), false), field("value", valueType(col), holdsNulls(col))]), false),
    sql: ({ col }) => pairsOf(col),
  }),
  map_contains_key: scalar({
    doc: "Whether the map has this key.",
    params: { col: MAP, key: plain(ANY) },
    coerce: ({ col, key }, site) => {
      if (key.type.kind === "null") site.mismatch("NULL_TYPE", "`map_contains_key` cannot take an untyped NULL.");
      const type = commonType([{ type: keyType(col) }, key], site, "MAP_FUNCTION_DIFF_TYPES");
      return { col: mapOf(type, valueType(col)), key: type };
    },
    returns: BOOLEAN,
    sql: ({ col, key }) => `list_contains(map_keys(${col}), ${key})`,
  }),
  map_concat: scalar({
    doc: "The entries of all the maps. Fails on a repeated key.",
    params: { cols: rest(MAP, 0) },
    coerce: ({ cols }, site) => ({ cols: commonType(cols, site) }),
    returns: ({ cols }, site) => (cols.length === 0 ? mapOf(STRING, STRING) : commonType(cols, site)),
    sql: ({ cols }) => {
      const joined = (part: string): string => `flatten([${cols.map((col) => `${part}(${col})`).join(", ")}])`;
      return cols.length === 0
        ? "map([], [])"
        : unlessNull(cols, `map(${joined("map_keys")}, ${joined("map_values")})`);
    },
  }),
  str_to_map: scalar({
    doc: "Splits text into entries, and each entry into a key and a value, by two regular expressions.",
    params: { text: STRING, pairDelim: defaulted(STRING, ","), keyValueDelim: defaulted(STRING, ":") },
    returns: mapOf(STRING, STRING),
    sql: ({ text, pairDelim, keyValueDelim }, { args }) => {
      const halves = `list_transform(${splitSql(text, pairDelim, args.pairDelim, -1)}, lambda item: ${routine("split", "item", keyValueDelim, 2)})`;
      return unlessNull(
        [keyValueDelim],
        mapFromPairs(`list_transform(${halves}, lambda item: ${struct(["item[1]", "item[2]"])})`),
      );
    },
  }),
};

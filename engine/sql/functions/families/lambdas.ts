// Functions that take a function.
import { fieldOf, ifElse, raise, share, struct, typed, unlessNull } from "../../codegen/sql-text.ts";
import type { Expression, Lambda } from "../../tree/expression.ts";
import { BOOLEAN, type DataType, INTEGER, arrayOf, mapOf, sameType } from "../../types/data-type.ts";
import {
  type Family,
  type LambdaParameter,
  type LambdaShape,
  type ScalarFunction,
  type Site,
  scalar,
} from "../definition.ts";
import { commonType, elementType, holdsNulls, keyType, ordered, unexpectedType, valueType } from "../helpers.ts";
import { ANY, ARRAY, LAMBDA, MAP, OPTIONAL_LAMBDA } from "../parameters.ts";
import { distinctItems, hasNull, sortedItems } from "./lists.ts";
import { checkedMap, mapFromPairs, pairsOf } from "./maps.ts";

const OVER_ARRAY = { col: ARRAY, f: LAMBDA };
const OVER_MAP = { col: MAP, f: LAMBDA };

/** Spark names a column after the lambdas that stand in for missing ones. */
const named = (text: string): string => text.replaceAll("#", "namedlambdavariable()");
const IDENTITY_TEXT = named("lambdafunction(#, #)");
const NULLS_LAST_TEXT = named(
  "lambdafunction((IF(((# IS NULL) AND (# IS NULL)), 0, (IF((# IS NULL), 1, (IF((# IS NULL), -1, (IF((# < #), -1, (IF((# > #), 1, 0)))))))))), #, #)",
);

const maybe = (type: DataType): LambdaParameter => ({ type, nullable: true });
const element = (col: Expression): LambdaParameter => ({ type: elementType(col), nullable: holdsNulls(col) });
const whenNull = ({ col }: { col: Expression }): boolean => col.nullable;

function elementAndIndex({ col }: { col: Expression }): LambdaShape[] {
  return [{ parameters: [element(col), { type: INTEGER, nullable: false }], least: 1 }];
}

function keyAndValue({ col }: { col: Expression }): LambdaShape[] {
  return [
    {
      parameters: [
        { type: keyType(col), nullable: false },
        { type: valueType(col), nullable: holdsNulls(col) },
      ],
    },
  ];
}

function giving(type: DataType, { type: actual }: Lambda, site: Site): DataType {
  return actual.kind === "null" || sameType(actual, type)
    ? type
    : unexpectedType(actual, "a function that gives the type that it expects", site);
}

function asPredicate({ f }: { f: Lambda }, site: Site): { f: DataType } {
  return { f: giving(BOOLEAN, f, site) };
}

/** `decisive` is the answer that one element can settle. Otherwise a null makes it unknown. */
function quantifier(decisive: boolean, doc: string): ScalarFunction {
  return scalar({
    doc,
    params: OVER_ARRAY,
    lambdas: ({ col }) => [{ parameters: [element(col)] }],
    coerce: asPredicate,
    returns: BOOLEAN,
    nulls: ({ col, f }) => col.nullable || f.nullable,
    sql: ({ col, f }, { variable }) =>
      share([`list_transform(${col}, lambda ${variable}: ${f(variable)})`], (answers) =>
        ifElse(
          `list_contains(${answers}, ${decisive})`,
          String(decisive),
          ifElse(`NOT ${hasNull(answers)}`, String(!decisive)),
        ),
      ),
  });
}

export const LAMBDAS: Family = {
  transform: scalar({
    doc: "Applies a function of an element, and perhaps its index, to each element.",
    params: OVER_ARRAY,
    lambdas: elementAndIndex,
    returns: ({ f }) => arrayOf(f.type, f.nullable),
    nulls: whenNull,
    sql: ({ col, f }, { variable }) =>
      `list_transform(${col}, lambda ${variable}, ${variable}_place: ${f(variable, `${variable}_place - 1`)})`,
  }),
  filter: scalar({
    doc: "The elements for which a function of the element, and perhaps its index, is true.",
    params: OVER_ARRAY,
    lambdas: elementAndIndex,
    coerce: asPredicate,
    returns: ({ col }) => col.type,
    nulls: whenNull,
    sql: ({ col, f }, { variable }) =>
      `list_filter(${col}, lambda ${variable}, ${variable}_place: ${f(variable, `${variable}_place - 1`)})`,
  }),
  exists: quantifier(true, "Whether the function is true of some element."),
  forall: quantifier(false, "Whether the function is true of every element."),
  aggregate: scalar({
    doc: "Folds the elements into one value, and passes that to `finish`.",
    aliases: ["reduce"],
    params: { col: ARRAY, initialValue: ANY, merge: LAMBDA, finish: OPTIONAL_LAMBDA },
    lambdas: ({ col, initialValue }) => [
      { parameters: [maybe(initialValue.type), element(col)] },
      { parameters: [maybe(initialValue.type)] },
    ],
    coerce: ({ initialValue, merge }, site) => ({ merge: giving(initialValue.type, merge, site) }),
    returns: ({ initialValue, finish }) => (finish ?? initialValue).type,
    nulls: "maybe",
    display: ({ col, initialValue, merge, finish = IDENTITY_TEXT }, name) =>
      `${name}(${col}, ${initialValue}, ${merge}, ${finish})`,
    sql: ({ col, initialValue, merge, finish }, { args, variable }) => {
      // DuckDB's fold has one type for the state and the elements, so each is a pair with one side empty.
      const state = (sql: string): string => struct([sql, typed("NULL", elementType(args.col))]);
      const items = `list_transform(${col}, lambda item: ${struct([typed("NULL", args.initialValue.type), "item"])})`;
      const step = state(merge(fieldOf(variable, 0), fieldOf(`${variable}_next`, 1)));
      const folded = fieldOf(
        `list_reduce(list_concat([${state(initialValue)}], ${items}), lambda ${variable}, ${variable}_next: ${step})`,
        0,
      );
      return unlessNull(
        [col],
        finish === undefined ? folded : `invoke(lambda ${variable}: ${finish(variable)}, ${folded})`,
      );
    },
  }),
  zip_with: scalar({
    doc: "Applies a function to the two arrays' elements at each place. The shorter one gives nulls.",
    params: { left: ARRAY, right: ARRAY, f: LAMBDA },
    lambdas: ({ left, right }) => [{ parameters: [maybe(elementType(left)), maybe(elementType(right))] }],
    returns: ({ f }) => arrayOf(f.type, f.nullable),
    nulls: ({ left, right }) => left.nullable || right.nullable,
    sql: ({ left, right, f }, { variable }) =>
      unlessNull(
        [left, right],
        `list_transform(list_zip(${left}, ${right}), lambda ${variable}: ${f(`${variable}[1]`, `${variable}[2]`)})`,
      ),
  }),
  array_sort: scalar({
    doc: "Sorts upward with nulls last, or by a function of two elements that gives a negative, zero or positive INT.",
    params: { col: ARRAY, comparator: OPTIONAL_LAMBDA },
    lambdas: ({ col }) => [{ parameters: [element(col), element(col)] }],
    returns: ({ col, comparator }, site) => {
      if (comparator === undefined) return ordered(col.type, site);
      return comparator.type.kind === "integer"
        ? col.type
        : site.mismatch("UNEXPECTED_RETURN_TYPE", "The comparator must give an INT.");
    },
    nulls: whenNull,
    display: ({ col, comparator = NULLS_LAST_TEXT }) => `array_sort(${col}, ${comparator})`,
    sql: ({ col, comparator }, { args, variable }) => {
      if (comparator === undefined) return sortedItems(col, elementType(args.col), "ASC", "LAST");
      // DuckDB cannot sort by a comparator, so each element is ranked by how many go before it.
      const order = `coalesce(${comparator(`${variable}_other`, variable)}, ${raise("COMPARATOR_RETURNS_NULL", "The comparator gave NULL.")})`;
      const before = `list_filter(${col}, lambda ${variable}_other, ${variable}_at: ${variable}_at <> ${variable}_place AND ${order} < ${ifElse(`${variable}_at < ${variable}_place`, "1", "0")})`;
      return `list_select(${col}, list_grade_up(list_transform(${col}, lambda ${variable}, ${variable}_place: len(${before}))))`;
    },
  }),
  transform_keys: scalar({
    doc: "Replaces each key by a function of the key and its value.",
    params: OVER_MAP,
    lambdas: keyAndValue,
    returns: ({ col, f }, site) => checkedMap(f.type, valueType(col), holdsNulls(col), site),
    nulls: whenNull,
    sql: ({ col, f }, { variable }) =>
      `map(list_transform(${pairsOf(col)}, lambda ${variable}: ${f(fieldOf(variable, 0), fieldOf(variable, 1))}), map_values(${col}))`,
  }),
  transform_values: scalar({
    doc: "Replaces each value by a function of its key and the value.",
    params: OVER_MAP,
    lambdas: keyAndValue,
    returns: ({ col, f }) => mapOf(keyType(col), f.type, f.nullable),
    nulls: whenNull,
    sql: ({ col, f }, { variable }) =>
      `map(map_keys(${col}), list_transform(${pairsOf(col)}, lambda ${variable}: ${f(fieldOf(variable, 0), fieldOf(variable, 1))}))`,
  }),
  map_filter: scalar({
    doc: "The entries for which a function of the key and the value is true.",
    params: OVER_MAP,
    lambdas: keyAndValue,
    coerce: asPredicate,
    returns: ({ col }) => col.type,
    nulls: whenNull,
    sql: ({ col, f }, { variable }) =>
      mapFromPairs(
        `list_filter(${pairsOf(col)}, lambda ${variable}: ${f(fieldOf(variable, 0), fieldOf(variable, 1))})`,
      ),
  }),
  map_zip_with: scalar({
    doc: "Merges two maps by a function of a key and its two values, of which one may be null.",
    params: { left: MAP, right: MAP, f: LAMBDA },
    lambdas: ({ left, right }, site) => [
      {
        parameters: [
          { type: sharedKey(left, right, site), nullable: false },
          maybe(valueType(left)),
          maybe(valueType(right)),
        ],
      },
    ],
    coerce: ({ left, right }, site) => ({
      left: mapOf(sharedKey(left, right, site), valueType(left)),
      right: mapOf(sharedKey(left, right, site), valueType(right)),
    }),
    returns: ({ left, f }) => mapOf(keyType(left), f.type, f.nullable),
    nulls: ({ left, right }) => left.nullable || right.nullable,
    sql: ({ left, right, f }, { variable }) => {
      const merged = f(variable, `map_extract_value(${left}, ${variable})`, `map_extract_value(${right}, ${variable})`);
      const keys = distinctItems(`list_concat(map_keys(${left}), map_keys(${right}))`);
      return unlessNull(
        [left, right],
        mapFromPairs(`list_transform(${keys}, lambda ${variable}: ${struct([variable, merged])})`),
      );
    },
  }),
};

function sharedKey(left: Expression, right: Expression, site: Site): DataType {
  return commonType([{ type: keyType(left) }, { type: keyType(right) }], site, "MAP_ZIP_WITH_DIFF_TYPES");
}

// SQL on DuckDB's lists, shared by the array, map and lambda functions.
import { orderKeySql } from "../../codegen/order-key.ts";
import { share } from "../../codegen/sql-text.ts";
import type { Expression } from "../../tree/expression.ts";
import { widerType } from "../../types/coercion.ts";
import { type ArrayType, type DataType, arrayOf, isNested, sqlTypeName } from "../../types/data-type.ts";
import type { Site } from "../definition.ts";
import { elementType, holdsNulls } from "../helpers.ts";

export function hasNull(list: string): string {
  return `(len(${list}) > list_count(${list}))`;
}

/** Unlike `list_contains`, it finds a null too. */
export function holds(list: string, value: string): string {
  return `(list_position(${list}, ${value}) IS NOT NULL)`;
}

/** Keeps each value's first place. It sorts, so that a long list does not take quadratic time. */
export function distinctItems(sql: string): string {
  return share([sql], (list) =>
    share([`list_grade_up(list_transform(${list}, lambda item, place: (item, place)))`], (order) => {
      const isFirst = `place = 1 OR ${list}[item] IS DISTINCT FROM ${list}[${order}[place - 1]]`;
      return `list_select(${list}, list_sort(list_filter(${order}, lambda item, place: ${isFirst})))`;
    }),
  );
}

export function sortedItems(
  list: string,
  element: DataType,
  direction: "ASC" | "DESC",
  nulls: "FIRST" | "LAST",
): string {
  const order = `'${direction}', 'NULLS ${nulls}'`;
  if (!isNested(element)) return `list_sort(${list}, ${order})`;
  return `list_select(${list}, list_grade_up(list_transform(${list}, lambda item: ${orderKeySql("item", element)}), ${order}))`;
}

/** Casts an array and a value so that the value could be one of its elements. */
export function withElement(col: Expression, value: Expression, site: Site): { col: ArrayType; value: DataType } {
  const element = elementType(col);
  const mixesText =
    (element.kind === "string") !== (value.type.kind === "string") &&
    element.kind !== "null" &&
    value.type.kind !== "null";
  const type = mixesText ? undefined : widerType(element, value.type);
  if (type === undefined) {
    return site.mismatch(
      "ARRAY_FUNCTION_DIFF_TYPES",
      `\`${site.name}\` got "${sqlTypeName(col.type)}" and "${sqlTypeName(value.type)}", whose elements differ in type.`,
    );
  }
  return { col: arrayOf(type, holdsNulls(col)), value: type };
}

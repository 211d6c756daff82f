import { fieldOf, typed } from "../../codegen/sql-text.ts";
import type { Expression } from "../../tree/expression.ts";
import { type Field, INTEGER, NULL, field, sameType, sqlTypeName } from "../../types/data-type.ts";
import { constantNumber } from "../constants.ts";
import { type Family, type GeneratorFunction, type Site, generator } from "../definition.ts";
import { elementType, holdsNulls, keyType, unexpectedType, valueType } from "../helpers.ts";
import { ANY, ARRAY, constant, rest } from "../parameters.ts";

const OUTER = " A null or empty one gives one row of nulls.";

function itemFields(col: Expression, site: Site): Field[] {
  if (col.type.kind === "array") return [field("col", elementType(col), holdsNulls(col))];
  if (col.type.kind !== "map") return unexpectedType(col.type, "an ARRAY or a MAP", site);
  return [field("key", keyType(col), false), field("value", valueType(col), holdsNulls(col))];
}

function itemLists(sql: string, { type }: Expression): string[] {
  return type.kind === "map" ? [`map_keys(${sql})`, `map_values(${sql})`] : [sql];
}

function structFields(col: Expression): readonly Field[] | undefined {
  const element = elementType(col);
  return element.kind === "struct"
    ? element.fields.map((member) => ({ ...member, nullable: member.nullable || holdsNulls(col) }))
    : undefined;
}

function outer(definition: GeneratorFunction): GeneratorFunction {
  return { ...definition, outer: true, doc: definition.doc + OUTER };
}

const explode = generator({
  doc: "A row for each element of an array, or each entry of a map.",
  params: { col: ANY },
  fields: ({ col }, site) => itemFields(col, site),
  lists: ({ col }, { args }) => itemLists(col, args.col),
});

const posexplode = generator({
  doc: "A row for each element of an array or entry of a map, with its position from 0.",
  params: { col: ANY },
  fields: ({ col }, site) => [field("pos", INTEGER, false), ...itemFields(col, site)],
  lists: ({ col }, { args }) => [`range(len(${itemLists(col, args.col)[0]}))`, ...itemLists(col, args.col)],
});

const inline = generator({
  doc: "A row for each struct of an array, with a column for each field.",
  params: { col: ARRAY },
  fields: ({ col }, site) => structFields(col) ?? unexpectedType(col.type, "an ARRAY of STRUCT", site),
  lists: ({ col }, { args }) =>
    (structFields(args.col) ?? []).map((_, index) => `list_transform(${col}, lambda item: ${fieldOf("item", index)})`),
});

/** The values that fall in each of `stack`'s columns. */
function stacked<T>(rows: number, values: readonly T[]): (T | undefined)[][] {
  const width = Math.ceil(values.length / rows);
  return Array.from({ length: width }, (_, column) =>
    Array.from({ length: rows }, (__, row) => values[row * width + column]),
  );
}

function stackFields({ n, cols }: { n: Expression; cols: readonly Expression[] }, site: Site): Field[] {
  const rows = constantNumber(n) ?? 0;
  if (rows < 1) site.mismatch("VALUE_OUT_OF_RANGE", "The number of rows must be a constant above 0.");
  return stacked(rows, cols).map((column, index) => {
    const [type = NULL, ...others] = column.flatMap((value) =>
      value === undefined || value.type.kind === "null" ? [] : value.type,
    );
    const odd = others.find((other) => !sameType(other, type));
    if (odd !== undefined)
      site.mismatch(
        "STACK_COLUMN_DIFF_TYPES",
        `Column ${index} holds both "${sqlTypeName(type)}" and "${sqlTypeName(odd)}".`,
      );
    return field(`col${index}`, type);
  });
}

export const GENERATORS: Family = {
  explode,
  explode_outer: outer(explode),
  posexplode,
  posexplode_outer: outer(posexplode),
  inline,
  inline_outer: outer(inline),
  stack: generator({
    doc: "Lays the values out in `n` rows.",
    params: { n: constant(INTEGER), cols: rest(ANY) },
    coerce: (args, site) => {
      const fields = stackFields(args, site);
      return { cols: args.cols.map((_, index) => fields[index % fields.length]?.type ?? NULL) };
    },
    fields: stackFields,
    lists: ({ cols }, { args, type }) =>
      stacked(constantNumber(args.n) ?? 1, cols).map(
        (column) => `[${column.map((value) => value ?? typed("NULL", type)).join(", ")}]`,
      ),
  }),
};

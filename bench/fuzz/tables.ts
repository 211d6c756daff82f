// Small tables with many nulls and repeats. Doubles are multiples of 0.25, so that their sums do not depend on order.
import { Dice } from "./dice.ts";

export const TYPES = ["int", "long", "decimal", "double", "string", "boolean", "date", "array"] as const;
export type Type = (typeof TYPES)[number];

export interface Column {
  /** How a query names it. */
  readonly sql: string;
  readonly type: Type;
}

const SQL_TYPES: Readonly<Record<Type, string>> = {
  int: "INT",
  long: "BIGINT",
  decimal: "DECIMAL(8,2)",
  double: "DOUBLE",
  string: "STRING",
  boolean: "BOOLEAN",
  date: "DATE",
  array: "ARRAY<INT>",
};

const WORDS = ["", "a", "A", "ab", "abc", "b", "b a", " c ", "é", "10", "9", "a%", "東京"];
const DATES = ["1969-12-31", "2000-02-29", "2023-12-31", "2024-01-01", "2024-01-31", "2024-02-29", "2024-07-04"];

export function constant(type: Type, dice: Dice): string {
  switch (type) {
    case "int":
      return String(dice.integer(-2, 6));
    case "long":
      return `${dice.chance(0.1) ? 3_000_000_000 : dice.integer(-1, 8)}L`;
    case "decimal":
      return (dice.integer(-8, 30) * 0.35).toFixed(2);
    case "double":
      return `${dice.integer(-8, 24) / 4}D`;
    case "string":
      return `'${dice.pick(WORDS)}'`;
    case "boolean":
      return String(dice.chance(0.5));
    case "date":
      return `DATE'${dice.pick(DATES)}'`;
    case "array":
      return `array(${dice.times(1, 3, () => dice.integer(0, 4)).join(", ")})`;
  }
}

export function nullOf(type: Type): string {
  return `CAST(NULL AS ${SQL_TYPES[type]})`;
}

const COLUMNS: Readonly<Record<string, Type>> = {
  k: "int",
  n: "int",
  big: "long",
  price: "decimal",
  ratio: "double",
  word: "string",
  flag: "boolean",
  day: "date",
  xs: "array",
};

export const TABLE_COLUMNS: readonly Column[] = Object.entries(COLUMNS).map(([sql, type]) => ({ sql, type }));

const ROW_COUNTS = { many: 30, some: 12, few: 4, none: 0 };

/** Each table as often as it should be read. */
export const TABLES = ["many", "many", "many", "some", "some", "some", "some", "few", "few", "few", "none"];

/** One CREATE VIEW on each line. */
export function setupSql(seed: number): string {
  const dice = new Dice(seed, 0);
  const cell = ({ type }: Column): string => {
    if (dice.chance(0.18)) return nullOf(type);
    return type === "array" && dice.chance(0.3) ? dice.pick(["array()", "array(1, NULL)"]) : constant(type, dice);
  };
  const list = TABLE_COLUMNS.map(({ sql, type }) => `CAST(${sql} AS ${SQL_TYPES[type]}) AS ${sql}`).join(", ");
  const views = Object.entries(ROW_COUNTS).map(([name, count]) => {
    const rows = Array.from({ length: count + 1 }, (_, index) => `(${index}, ${TABLE_COLUMNS.map(cell).join(", ")})`);
    const source = `VALUES ${rows.join(", ")} AS t(position, ${Object.keys(COLUMNS).join(", ")})`;
    return `CREATE OR REPLACE TEMP VIEW ${name} AS SELECT ${list} FROM ${source} WHERE position > 0;\n`;
  });
  return views.join("");
}

// Random queries with one right answer, whatever the plan and the order of rows.
import { aggregateCall, sortKey, windowCalls } from "./aggregates.ts";
import { Dice } from "./dice.ts";
import { Expressions } from "./expressions.ts";
import { type Column, TABLE_COLUMNS, TABLES, type Type } from "./tables.ts";

/** A query, or what can follow FROM, with the names that its columns have there. */
interface Relation {
  readonly sql: string;
  readonly columns: readonly Column[];
}

const JOINS = ["JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "LEFT SEMI JOIN", "LEFT ANTI JOIN"];
const SET_OPERATORS = ["UNION", "UNION ALL", "UNION ALL", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL"];

export function randomQuery(seed: number, index: number): { sql: string; ordered: boolean } {
  const dice = new Dice(seed, index + 1);
  const { sql, columns } = query(dice, dice.pick([0, 1, 1, 2]));
  const ordered = dice.chance(0.25);
  return { sql: ordered ? `${sql} ${totalOrder(dice, columns)}` : sql, ordered };
}

function totalOrder(dice: Dice, columns: readonly Column[]): string {
  const keys = dice.some(columns, columns.length, columns.length).map(({ sql }) => sortKey(dice, sql));
  const limit = dice.chance(0.6) ? ` LIMIT ${dice.integer(1, 9)}` : "";
  return `ORDER BY ${keys.join(", ")}${limit}${dice.chance(0.2) ? ` OFFSET ${dice.integer(1, 3)}` : ""}`;
}

function query(dice: Dice, depth: number): Relation {
  return dice.pick([plainSelect, plainSelect, groupedSelect, groupedSelect, windowedSelect, setOperation, withTable])(
    dice,
    depth,
  );
}

function aliased(dice: Dice, { sql, columns }: Relation): Relation {
  const name = dice.name("t");
  return { sql: `${sql} ${name}`, columns: columns.map((column) => ({ ...column, sql: `${name}.${column.sql}` })) };
}

function table(dice: Dice): Relation {
  return aliased(dice, { sql: dice.pick(TABLES), columns: TABLE_COLUMNS });
}

function source(dice: Dice, depth: number): Relation {
  if (depth <= 0 || dice.chance(0.35)) return table(dice);
  const { sql, columns } = query(dice, depth - 1);
  return aliased(dice, { sql: dice.chance(0.15) ? `(${sql} ${totalOrder(dice, columns)})` : `(${sql})`, columns });
}

/** Compares a column of each side, if they have two of one type. */
function link(dice: Dice, left: readonly Column[], right: readonly Column[], operators: readonly string[]): string {
  const pairs = left.flatMap((a) => right.filter((b) => a.type === b.type).map((b) => [a.sql, b.sql]));
  return pairs.length === 0 ? "true" : dice.pick(pairs).join(` ${dice.pick(operators)} `);
}

function joined(dice: Dice, left: Relation, right: Relation): Relation {
  const join = dice.pick(JOINS);
  const both = [...left.columns, ...right.columns];
  const conditions = [link(dice, left.columns, right.columns, ["=", "=", "=", "=", "=", "<=>", "<"])];
  if (dice.chance(0.35)) conditions.push(new Expressions(dice, both).of("boolean", 1));
  const sql = `${left.sql} ${join} ${right.sql} ON ${conditions.join(dice.chance(0.15) ? " OR " : " AND ")}`;
  return { sql, columns: /SEMI|ANTI/.test(join) ? left.columns : both };
}

/** FROM and WHERE. */
function filteredInput(dice: Dice, depth: number): Relation {
  let input = source(dice, depth);
  for (let joins = 0; joins < 2 && dice.chance(0.33); joins++) input = joined(dice, input, source(dice, depth - 1));
  const arrays = input.columns.filter(({ type }) => type === "array");
  if (arrays.length > 0 && dice.chance(0.1)) {
    const name = dice.name("e");
    const view = `LATERAL VIEW ${dice.chance(0.5) ? "OUTER " : ""}explode(${dice.pick(arrays).sql}) AS ${name}`;
    input = { sql: `${input.sql} ${view}`, columns: [...input.columns, { sql: name, type: "int" }] };
  }
  const conditions = [
    ...(dice.chance(0.35) ? [new Expressions(dice, input.columns).of("boolean", 2)] : []),
    ...(dice.chance(0.2) ? [subqueryTest(dice, input.columns)] : []),
  ];
  const where = conditions.length === 0 ? "" : ` WHERE ${conditions.join(dice.pick([" AND ", " OR "]))}`;
  return { ...input, sql: `FROM ${input.sql}${where}` };
}

function subqueryInput(dice: Dice, outer: readonly Column[]): { from: string; input: Expressions } {
  const { sql, columns } = table(dice);
  const input = new Expressions(dice, columns);
  const conditions = [
    ...(dice.chance(0.7) ? [link(dice, columns, outer, ["=", "=", "=", "<", "<>"])] : []),
    ...(dice.chance(0.4) ? [input.of("boolean", 1)] : []),
  ];
  return { from: `FROM ${sql}${conditions.length === 0 ? "" : ` WHERE ${conditions.join(" AND ")}`}`, input };
}

function scalarSubquery(dice: Dice, outer: readonly Column[]): Column {
  const { from, input } = subqueryInput(dice, outer);
  const { sql, type } = aggregateCall(dice, input);
  return { sql: `(SELECT ${sql} ${from})`, type };
}

function subqueryTest(dice: Dice, outer: readonly Column[]): string {
  const not = dice.chance(0.4) ? "NOT " : "";
  if (dice.chance(0.3)) {
    const { sql, type } = scalarSubquery(dice, outer);
    return `${new Expressions(dice, outer).of(type, 0)} ${dice.pick(["=", "<", ">="])} ${sql}`;
  }
  const { from, input } = subqueryInput(dice, outer);
  if (dice.chance(0.5)) return `${not}EXISTS (SELECT 1 ${from})`;
  const value = dice.pick(outer);
  return `${value.sql} ${not}IN (SELECT ${input.of(value.type, 1)} ${from})`;
}

function select(dice: Dice, items: readonly Column[], rest: string, distinct = false): Relation {
  const columns = items.map(({ type }) => ({ sql: dice.name("c"), type }));
  const list = items.map(({ sql }, index) => `${sql} AS ${columns[index]?.sql}`).join(", ");
  return { sql: `SELECT ${distinct ? "DISTINCT " : ""}${list} ${rest}`, columns };
}

function plainSelect(dice: Dice, depth: number, types?: readonly Type[]): Relation {
  const { sql, columns } = filteredInput(dice, depth);
  const input = new Expressions(dice, columns);
  const items = types?.map((type) => ({ sql: input.of(type, 1), type })) ?? [
    ...dice.some(columns, 1, 3),
    ...dice.times(0, 3, () => input.any(2)),
    // Spark 4.1.2 loses the order of a LIMIT that stands below such a subquery, and then gives wrong rows.
    ...(dice.chance(0.15) && !/LIMIT|OFFSET/.test(sql) ? [scalarSubquery(dice, columns)] : []),
  ];
  return select(dice, items, sql, dice.chance(0.15));
}

function groupedSelect(dice: Dice, depth: number): Relation {
  const { sql, columns } = filteredInput(dice, depth);
  const input = new Expressions(dice, columns);
  const keys = dice.some(columns, 0, 2);
  const aggregates = dice.times(1, 3, () => aggregateCall(dice, input));
  const names = keys.map((key) => key.sql).join(", ");
  const sets = keys.length > 0 && dice.chance(0.2) ? dice.pick(["ROLLUP", "CUBE"]) : undefined;
  if (sets !== undefined) aggregates.push({ sql: "grouping_id()", type: "long" });
  const groups = new Expressions(dice, [...keys, ...aggregates]);
  const computed = sets === undefined && dice.chance(0.25) ? [input.any(1)] : [];
  const positions = computed.map(() => "1");
  const grouping = sets === undefined ? [...positions, ...keys.map((key) => key.sql)].join(", ") : `${sets}(${names})`;
  const having = dice.chance(0.25) ? ` HAVING ${groups.of("boolean", 1)}` : "";
  const items = [...computed, ...keys, ...aggregates, ...dice.times(0, 1, () => groups.any(1))];
  return select(dice, items, `${sql}${grouping === "" ? "" : ` GROUP BY ${grouping}`}${having}`);
}

function windowedSelect(dice: Dice, depth: number): Relation {
  const { sql, columns } = filteredInput(dice, depth);
  const kept = dice.some(columns, 2, 4);
  return select(dice, [...kept, ...windowCalls(dice, new Expressions(dice, kept))], sql);
}

function setOperation(dice: Dice, depth: number): Relation {
  const types = dice.some(TABLE_COLUMNS, 1, 2).map(({ type }) => type);
  const first = plainSelect(dice, depth - 1, types);
  const rest = dice.times(1, 2, () => ` ${dice.pick(SET_OPERATORS)} ${plainSelect(dice, depth - 1, types).sql}`);
  return { sql: first.sql + rest.join(""), columns: first.columns };
}

/** A common table that is joined to itself. */
function withTable(dice: Dice, depth: number): Relation {
  const name = dice.name("w");
  const { sql, columns } = dice.pick([plainSelect, groupedSelect, windowedSelect])(dice, depth - 1);
  const pair = joined(dice, aliased(dice, { sql: name, columns }), aliased(dice, { sql: name, columns }));
  const result = select(dice, dice.some(pair.columns, 1, 4), `FROM ${pair.sql}`);
  return { sql: `WITH ${name} AS (${sql}) ${result.sql}`, columns: result.columns };
}

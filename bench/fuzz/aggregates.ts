// Aggregate and window functions whose results do not depend on the order of rows.
import type { Dice } from "./dice.ts";
import type { Expressions } from "./expressions.ts";
import type { Column, Type } from "./tables.ts";

/** A form and its type. Without a type, it has that of its argument `{}`. */
type Form = readonly [form: string, type?: Type];

const FRAMED: readonly Form[] = [
  ["count(*)", "long"],
  ["count({})", "long"],
  ["sum({int})", "long"],
  ["sum({long})", "long"],
  ["sum({decimal})", "decimal"],
  ["sum({double})", "double"],
  ["avg({decimal})", "decimal"],
  ["min({})"],
  ["max({})"],
  ["bool_and({boolean})", "boolean"],
  ["count_if({boolean})", "long"],
];

const GROUPED: readonly Form[] = [
  ...FRAMED,
  ["count(DISTINCT {})", "long"],
  ["count(DISTINCT {int}, {string})", "long"],
  ["sum(DISTINCT {int})", "long"],
  ["sum({int}) FILTER (WHERE {boolean})", "long"],
  ["count(DISTINCT {}) FILTER (WHERE {boolean})", "long"],
  ["CAST(avg({int}) AS STRING)", "string"],
  ["sort_array(collect_list({int}))", "array"],
  ["sort_array(collect_set({int}))", "array"],
  ["median({int})", "double"],
];

const RANKS: readonly Form[] = [
  ["rank()", "int"],
  ["dense_rank()", "int"],
  ["CAST(cume_dist() {over} AS STRING)", "string"],
];

/** These need a total order. */
const POSITIONAL: readonly Form[] = [
  ["row_number()", "int"],
  ["ntile(3)", "int"],
  ["lag({})"],
  ["lead({}, 2)"],
  ["first({})"],
  ["last({}, true)"],
];

const RANGE_FRAMES = ["", "RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING"];
const ROW_FRAMES = [
  "ROWS UNBOUNDED PRECEDING",
  "ROWS BETWEEN 1 PRECEDING AND 2 FOLLOWING",
  "ROWS BETWEEN 3 PRECEDING AND 1 PRECEDING",
];

function written([form, type]: Form, input: Expressions): Column {
  const generic = input.anyType();
  return { sql: input.fill(form, generic, 1), type: type ?? generic };
}

export function aggregateCall(dice: Dice, input: Expressions): Column {
  return written(dice.pick(GROUPED), input);
}

export function sortKey(dice: Dice, sql: string): string {
  return sql + dice.pick(["", "", " DESC", " NULLS LAST", " DESC NULLS FIRST"]);
}

/** Window calls of one select list. Those that count rows share an order, so that equal rows cannot swap results. */
export function windowCalls(dice: Dice, input: Expressions): Column[] {
  const partitioning = (): string => {
    const keys = dice.some(input.columns, 0, 2).map(({ sql }) => sql);
    return keys.length === 0 ? "" : `PARTITION BY ${keys.join(", ")} `;
  };
  const ordering = (least: number, most: number): string =>
    `ORDER BY ${dice
      .some(input.columns, least, most)
      .map(({ sql }) => sortKey(dice, sql))
      .join(", ")}`;
  const total = partitioning() + ordering(input.columns.length, input.columns.length);
  const integers = input.columns.filter(({ type }) => type === "int");
  const choices: (() => readonly [Form, string])[] = [
    () => [dice.pick(FRAMED), partitioning()],
    () => [dice.pick(FRAMED), `${partitioning()}${ordering(1, 2)} ${dice.pick(RANGE_FRAMES)}`],
    () => [dice.pick(FRAMED), `${total} ${dice.pick(ROW_FRAMES)}`],
    () => [dice.pick(RANKS), partitioning() + ordering(1, 2)],
    () => [dice.pick(POSITIONAL), total],
  ];
  if (integers.length > 0) {
    const order = (): string => `ORDER BY ${sortKey(dice, dice.pick(integers).sql)}`;
    choices.push(() => [dice.pick(FRAMED), `${partitioning()}${order()} RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING`]);
  }
  return dice.times(1, 3, () => {
    const [[form, type], window] = dice.pick(choices)();
    const over = `OVER (${window.trim()})`;
    return written([form.includes("{over}") ? form.replace("{over}", over) : `${form} ${over}`, type], input);
  });
}

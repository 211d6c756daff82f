// A join of two relations as SQL. DuckDB builds its table from the one that is written second.
import { typed } from "../../codegen/sql-text.ts";
import { columnsOf } from "../columns.ts";
import { named, namesOf, numbered, select } from "../sql.ts";
import type { Column, Join, JoinType } from "../steps.ts";

export type Side = "left" | "right";
export type Sides<T> = Readonly<Record<Side, T>>;

export const OTHER: Sides<Side> = { left: "right", right: "left" };

const KEYWORDS = {
  inner: { right: "INNER", left: "INNER" },
  leftOuter: { right: "LEFT", left: "RIGHT" },
  rightOuter: { right: "RIGHT", left: "LEFT" },
  fullOuter: { right: "FULL", left: "FULL" },
};

type PairType = keyof typeof KEYWORDS;

/** Whether a join gives pairs of rows, and not left rows alone. */
export function givesPairs(type: JoinType): type is PairType {
  return type in KEYWORDS;
}

/** Whether a row of this side is given even when nothing matches it. */
export function keepsUnmatched(type: JoinType, side: Side): boolean {
  if (type === "inner" || type === "leftSemi") return false;
  return type === "fullOuter" || (type === "rightOuter") === (side === "right");
}

export class JoinSql {
  readonly columns: Sides<readonly Column[]>;
  private readonly on: string;

  constructor(readonly join: Join) {
    this.columns = { left: columnsOf(join.left), right: columnsOf(join.right) };
    const equalities = join.keys.map(
      ({ left, right, nullSafe }) => `(${left}) ${nullSafe ? "IS NOT DISTINCT FROM" : "="} (${right})`,
    );
    this.on = [...equalities, ...(join.condition === null ? [] : [`(${join.condition})`])].join(" AND ") || "true";
  }

  /** Equal values hash alike only if their types are the same. */
  keys(side: Side): string[] {
    return this.join.keys.map((key) => typed(key[side], key.type));
  }

  /** A join that gives left rows alone always holds the right. */
  whole(relations: Sides<string>, held: Side, type = this.join.type): string {
    const from = { left: this.named(relations, "left"), right: this.named(relations, "right") };
    if (givesPairs(type)) {
      return select(this.pairNames(), `${from[OTHER[held]]} ${KEYWORDS[type][held]} JOIN ${from[held]} ON ${this.on}`);
    }
    const names = namesOf(this.columns.left);
    if (type === "existence")
      return select([...names, `EXISTS (SELECT 1 FROM ${from.right} WHERE ${this.on})`], from.left);
    return select(names, `${from.left} ${type === "leftSemi" ? "SEMI" : "ANTI"} JOIN ${from.right} ON ${this.on}`);
  }

  /** A join that gives left rows alone, holding the left, at the price of finding every match. */
  holdingLeft(relations: Sides<string>): string {
    const { type } = this.join;
    const names = namesOf(this.columns.left);
    const left = numbered(relations.left, this.columns.left, "_left");
    const matched = `_row IN (SELECT DISTINCT _row FROM ${this.named(relations, "right")} JOIN ${left} ON ${this.on})`;
    if (type === "existence") return select([...names, matched], left);
    return `${select(names, left)} WHERE ${type === "leftSemi" ? "" : "NOT "}(${matched})`;
  }

  /** The part of a full outer join that a left outer one lacks, holding the right. */
  unmatchedRight(relations: Sides<string>): string {
    const left = numbered(relations.left, this.columns.left, "_left");
    return `${select(this.pairNames(), `${left} RIGHT JOIN ${this.named(relations, "right")} ON ${this.on}`)} WHERE _row IS NULL`;
  }

  /** One right row for each key, which is all that a join without a condition needs to find a match. */
  oneForEachKey(right: string): string {
    const from = named(right, this.columns.right);
    if (this.join.keys.length === 0) return `FROM ${from} LIMIT 1`;
    return `SELECT DISTINCT ON (${this.join.keys.map((key) => `(${key.right})`).join(",")}) * FROM ${from}`;
  }

  private named(relations: Sides<string>, side: Side): string {
    return named(relations[side], this.columns[side], `_${side}`);
  }

  private pairNames(): string[] {
    return namesOf([...this.columns.left, ...this.columns.right]);
  }
}

import type { ColumnInfo, TableOutput } from "../../../engine/events/output.ts";

const NUMERIC = /^(tinyint|smallint|int|bigint|float|double|decimal)\b/;

export interface TableColumn extends ColumnInfo {
  readonly isNumeric: boolean;
  /** Whether thousands are set apart. Columns of four digits at most are not, since they are often years. */
  readonly isGrouped: boolean;
  readonly longest: string | null;
}

export function describeColumns({ columns, rows }: TableOutput): TableColumn[] {
  return columns.map((column, index) => {
    const values = rows.map((row) => row[index] ?? null);
    const isNumeric = NUMERIC.test(column.type);
    return {
      ...column,
      isNumeric,
      isGrouped: isNumeric && values.some((value) => /^-?\d{5}/.test(value ?? "")),
      longest: values.reduce((a, b) => ((b ?? "NULL").length > (a ?? "NULL").length ? b : a), ""),
    };
  });
}

/** A number's text, cut at its thousands. It is never parsed, so that every digit survives. */
export function digitGroups(text: string): string[] {
  const whole = /^-?\d+/.exec(text)?.[0];
  if (whole === undefined) return [text];
  const groups = whole.split(/(?<=\d)(?=(?:\d{3})+$)/);
  return groups.with(-1, `${groups.at(-1)}${text.slice(whole.length)}`);
}

// The text of show(), character for character.

export interface ShowLayout {
  /** Longer values are cut, and cells aligned right. With 0 they are whole, and aligned left. */
  readonly truncate: number;
  readonly vertical: boolean;
  readonly hasMore: boolean;
}

type Cells = readonly (readonly string[])[];

const MIN_WIDTH = 3;
const ESCAPES: Readonly<Record<string, string>> = {
  "\n": "n",
  "\r": "r",
  "\t": "t",
  "\f": "f",
  "\b": "b",
  "\v": "v",
  "\x07": "a",
};
const CONTROL = new RegExp(`[${Object.keys(ESCAPES).join("")}]`, "g");
const FULL_WIDTH =
  /[\u1100-\u115F\u2E80-\uA4CF\uAC00-\uD7A3\uF900-\uFAFF\uFE10-\uFE19\uFE30-\uFE6F\uFF00-\uFF60\uFFE0-\uFFE6]/g;

export function showText(names: readonly string[], rows: Cells, { truncate, vertical, hasMore }: ShowLayout): string {
  const header = names.map(escape);
  const cells = rows.map((row) => row.map((value) => cut(escape(value), truncate)));
  const body = vertical ? records(header, cells) : table(header, cells, truncate > 0);
  if (vertical && rows.length === 0) return "(0 rows)";
  return hasMore ? `${body}only showing top ${rows.length} ${rows.length === 1 ? "row" : "rows"}` : body;
}

function escape(text: string): string {
  return text.replace(CONTROL, (character) => `\\${ESCAPES[character]}`);
}

function cut(text: string, limit: number): string {
  if (limit <= 0 || text.length <= limit) return text;
  return limit < 4 ? text.slice(0, limit) : `${text.slice(0, limit - 3)}...`;
}

function widthOf(text: string): number {
  return text.length + (text.match(FULL_WIDTH)?.length ?? 0);
}

function widest(texts: readonly string[]): number {
  return texts.reduce((most, text) => Math.max(most, widthOf(text)), MIN_WIDTH);
}

function pad(text: string, width: number, alignRight = false): string {
  const gap = " ".repeat(width - widthOf(text));
  return alignRight ? gap + text : text + gap;
}

function table(header: readonly string[], rows: Cells, alignRight: boolean): string {
  const widths = header.map((name, index) => widest([name, ...rows.map((row) => row[index]!)]));
  const rule = `+${widths.map((width) => "-".repeat(width)).join("+")}+\n`;
  const line = (row: readonly string[]): string =>
    `|${row.map((cell, index) => pad(cell, widths[index]!, alignRight)).join("|")}|\n`;
  return rule + line(header) + rule + rows.map(line).join("") + rule;
}

function records(header: readonly string[], rows: Cells): string {
  const nameWidth = widest(header);
  const valueWidth = widest(rows.flat());
  const record = (row: readonly string[], number: number): string[] => [
    `-RECORD ${number}`.padEnd(nameWidth + valueWidth + 5, "-"),
    ...row.map((cell, index) => ` ${pad(header[index]!, nameWidth)} | ${pad(cell, valueWidth)} `),
  ];
  return rows
    .flatMap(record)
    .map((line) => `${line}\n`)
    .join("");
}

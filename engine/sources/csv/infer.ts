// Infers a schema as Spark does: one job reads the first record, and with inferSchema a second reads all the rest.
import type { FileContext } from "../../sql/runtime/file-access.ts";
import * as types from "../../sql/types/data-type.ts";
import type { DataType, Schema } from "../../sql/types/data-type.ts";
import type { Inference } from "../format.ts";
import type { Options } from "../options.ts";
import { wholeFile, type FilePiece } from "../splits.ts";
import { parseText } from "../text-values.ts";
import { csvOptions, type CsvOptions } from "./csv-options.ts";
import { headOf } from "./head.ts";
import { slicesOf } from "./slices.ts";
import { firstRecords, type Fields } from "./tokenizer.ts";

type Question = { readonly kind: "firstRecord" } | { readonly kind: "types"; readonly width: number };

/** The kinds of value that a column has shown, as bits, and the most digits of any whole number. */
interface Seen {
  readonly kinds: number;
  readonly digits: number;
}

const KIND = { integer: 1, long: 2, decimal: 4, double: 8, date: 16, timestamp: 32, boolean: 64, string: 128 };
const NUMBERS = KIND.integer | KIND.long | KIND.decimal | KIND.double;
const MOMENTS = KIND.date | KIND.timestamp;
const NOTHING: Seen = { kinds: 0, digits: 0 };
/** A look at this many rows finds most string columns, and narrows the tests for the others. */
const FIRST_LOOK_ROWS = 500;

export async function inferCsvSchema({ options: given, files, partitions, inspect }: Inference): Promise<Schema> {
  const options = csvOptions(given);
  let first: Fields | null | undefined;
  for (const file of files) {
    [first] = await inspect<Fields | null>([[wholeFile(file)]], { kind: "firstRecord" });
    if (first) break;
  }
  if (!first) return [];
  const names = options.header ? headerNames(first, options.nullValue) : first.map((_, index) => `_c${index}`);
  const answers = options.inferSchema ? await inspect<Seen[]>(partitions, { kind: "types", width: names.length }) : [];
  return names.map((name, index) => {
    const seen = answers.map((answer) => answer[index]!).reduce(merge, NOTHING);
    return types.field(name, typeOf(seen));
  });
}

function headerNames(header: Fields, nullValue: string): string[] {
  const folded = header.map((name) => name?.toLowerCase());
  return header.map((name, index) => {
    if (!name || name === nullValue) return `_c${index}`;
    const repeats = folded.indexOf(folded[index]) !== folded.lastIndexOf(folded[index]);
    return repeats ? `${name}${index}` : name;
  });
}

function merge(a: Seen, b: Seen): Seen {
  return { kinds: a.kinds | b.kinds, digits: Math.max(a.digits, b.digits) };
}

function typeOf({ kinds, digits }: Seen): DataType {
  const only = (allowed: number): boolean => kinds !== 0 && (kinds & ~allowed) === 0;
  if (only(KIND.integer)) return types.INTEGER;
  if (only(KIND.integer | KIND.long)) return types.LONG;
  if (only(NUMBERS & ~KIND.double)) return types.decimal(Math.max(digits, kinds & KIND.long ? 20 : 1), 0);
  if (only(NUMBERS)) return types.DOUBLE;
  if (only(KIND.date)) return types.DATE;
  if (only(MOMENTS)) return types.TIMESTAMP;
  return only(KIND.boolean) ? types.BOOLEAN : types.STRING;
}

export async function inspectCsv(
  asked: unknown,
  piece: FilePiece,
  given: Options,
  context: FileContext,
): Promise<Fields | null | Seen[]> {
  const question = asked as Question;
  const options = csvOptions(given);
  if (question.kind === "firstRecord") return firstRecords(await headOf(piece, options), options, 1)[0] ?? null;

  const { width } = question;
  const seen = Array.from({ length: width }, () => NOTHING);
  let isFirst = true;
  for await (const { from, rows } of slicesOf(
    [piece],
    options,
    { width, checkWidth: false, keepText: false },
    context,
  )) {
    if (isFirst) await firstLook(from, seen, options, context);
    if (!isFirst || rows > FIRST_LOOK_ROWS) await look(from, seen, options, context);
    isFirst = false;
  }
  return seen;
}

/** All the tests make a long expression, so here the columns are stacked and share one. */
async function firstLook(from: string, seen: Seen[], options: CsvOptions, context: FileContext): Promise<void> {
  const columns = seen.map((_, index) => `t${index}`).join(", ");
  const stacked = `SELECT unnest([${columns}]) AS value, unnest(range(${seen.length})) AS place FROM (FROM ${from} LIMIT ${FIRST_LOOK_ROWS})`;
  const measures = measuresSql("value", NOTHING, options, context.timeZone);
  for (const [place, kinds, digits] of await context.query(
    `SELECT place, ${measures} FROM (${stacked}) GROUP BY place`,
  )) {
    seen[Number(place)] = { kinds: Number(kinds), digits: Number(digits) };
  }
}

async function look(from: string, seen: Seen[], options: CsvOptions, context: FileContext): Promise<void> {
  const open = [...seen.keys()].filter((index) => seen[index]!.kinds === 0 || typeOf(seen[index]!).kind !== "string");
  if (open.length === 0) return;
  const measures = open.map((index) => measuresSql(`t${index}`, seen[index]!, options, context.timeZone));
  const [row = []] = await context.query(`SELECT ${measures.join(", ")} FROM ${from}`);
  for (const [place, index] of open.entries()) {
    seen[index] = merge(seen[index]!, { kinds: Number(row[2 * place]), digits: Number(row[2 * place + 1]) });
  }
}

/** The two fields of a `Seen`. */
function measuresSql(text: string, seen: Seen, options: CsvOptions, timeZone: string): string {
  const mayBeDecimal = `strlen(${text}) > 18 OR suffix(${text}, '.')`;
  const digits = `CASE WHEN ${mayBeDecimal} THEN length(rtrim(ltrim(${text}, '+-0'), '.')) END`;
  return `bit_or(${kindSql(text, seen, options, timeZone)}), max(${digits})`;
}

/** Like Spark, it starts from the type so far, so that most values pass the first test. */
function kindSql(text: string, { kinds }: Seen, options: CsvOptions, timeZone: string): string {
  const reads = (type: DataType, formats = options): string =>
    `${parseText(text, type, formats, timeZone)} IS NOT NULL`;
  const isDate =
    options.dateFormat === undefined
      ? `regexp_full_match(${text}, '\\d{4}-\\d\\d-\\d\\d') AND TRY_CAST(${text} AS DATE) IS NOT NULL`
      : reads(types.DATE);
  const tests: (readonly [kind: number, test: () => string])[] = [
    [KIND.integer, () => reads(types.INTEGER)],
    [KIND.long, () => reads(types.LONG)],
    [KIND.decimal, () => `regexp_full_match(${text}, '[+-]?0*\\d{1,38}\\.?')`],
    [KIND.double, () => reads(types.DOUBLE)],
    [KIND.date, () => (options.preferDate ? isDate : "false")],
    [KIND.timestamp, () => reads(types.TIMESTAMP)],
    [KIND.boolean, () => reads(types.BOOLEAN)],
  ];
  const widest = kinds === 0 ? 0 : 1 << (31 - Math.clz32(kinds));
  const family = [NUMBERS, MOMENTS, KIND.boolean].find((members) => members & kinds) ?? ~0;
  const cases = tests
    .filter(([kind]) => kind & family && (kind >= widest || kind === KIND.date))
    .map(([kind, test]) => `WHEN ${test()} THEN ${kind}`);
  return `CASE WHEN ${text} IS NULL OR ${text} = '' THEN 0 ${cases.join(" ")} ELSE ${KIND.string} END`;
}

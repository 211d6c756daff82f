// Spark's defaults read many everyday files as nonsense, without a word. The answer here stays Spark's, so that a
// notebook means the same on a real cluster, but the cause is named, with the option that fixes it.
import type { Schema } from "../../sql/types/data-type.ts";
import type { ListedFile } from "../list-files.ts";
import type { Options } from "../options.ts";
import { wholeFile } from "../splits.ts";
import { csvOptions } from "./csv-options.ts";
import { diagnoseValues } from "./diagnose-values.ts";
import { headOf } from "./head.ts";
import { fix, type Sample } from "./sample.ts";
import { excerpt } from "./tidy.ts";
import { firstRecords, type Fields } from "./tokenizer.ts";

const SAMPLE_RECORDS = 200;

type Check = (sample: Sample) => string | undefined;

/** Only the first of these is told, since it would be the cause of the others. */
const SHAPE_CHECKS: readonly Check[] = [
  encoding,
  separator,
  lineBreaks,
  doubledQuotes,
  title,
  paddedNames,
  raggedRows,
  missedHeader,
];

export async function diagnoseCsv(file: ListedFile, given: Options, schema: Schema): Promise<string[]> {
  const options = csvOptions(given);
  // A file that cannot be read is left to the query, which fails with its name.
  const text = await headOf(wholeFile(file), options).catch(() => "");
  const columns = schema.filter(({ name }) => name !== options.corruptColumn);
  const sample = { text, records: firstRecords(text, options, SAMPLE_RECORDS), options, given, schema: columns };
  if (sample.records.length === 0) return [];
  for (const check of SHAPE_CHECKS) {
    const finding = check(sample);
    if (finding !== undefined) return [finding];
  }
  return [emptyRecords(sample) ?? [], diagnoseValues(sample)].flat();
}

function commonWidth(records: readonly Fields[]): { width: number; share: number } {
  const counts = new Map<number, number>();
  for (const { length } of records) counts.set(length, (counts.get(length) ?? 0) + 1);
  const [width = 0, count = 0] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [];
  return { width, share: count / records.length };
}

function encoding({ text, options }: Sample): string | undefined {
  if (options.encoding !== "utf-8") return undefined;
  if (text.slice(0, 16).split("\0").length > 3) {
    return `seems to be UTF-16. Read it with ${fix("encoding", /^\uFFFD*.\0/.test(text) ? "UTF-16LE" : "UTF-16BE")}.`;
  }
  if (!text.includes("\uFFFD")) return undefined;
  return `is not UTF-8, so some characters are lost. Give its encoding, such as ${fix("encoding", "windows-1252")}.`;
}

function separator({ text, records, options }: Sample): string | undefined {
  const now = commonWidth(records);
  for (const sep of [";", "\t", "|", ","]) {
    const other = commonWidth(firstRecords(text, { ...options, sep }, SAMPLE_RECORDS));
    const isBetter = now.width === 1 || (records[0]?.length === 1 && other.share > now.share);
    if (sep !== options.sep && other.width > 1 && other.share >= 0.6 && isBetter) {
      return `seems to be separated by ${JSON.stringify(sep)}, not ${JSON.stringify(options.sep)}. Read it with ${fix("sep", sep)}.`;
    }
  }
  return undefined;
}

function lineBreaks({ text, records, options }: Sample): string | undefined {
  if (options.multiLine) return undefined;
  const whole = firstRecords(text, { ...options, multiLine: true, escape: options.quote }, SAMPLE_RECORDS);
  const hasBreaks = whole.some((fields) => fields.some((value) => value?.includes("\n")));
  if (!hasBreaks || commonWidth(whole).share < commonWidth(records).share) return undefined;
  return `has line breaks inside quotes, which cut its records in two. Read it with ${fix("multiLine", true)}.`;
}

function doubledQuotes({ records, options, given }: Sample): string | undefined {
  const { quote } = options;
  const value = records.flat().find((field) => field?.startsWith(quote) && field.includes(quote + quote));
  if (!value || quote === "" || "escape" in given) return undefined;
  return `doubles the quotes inside a field, as in ${excerpt(value)}. Read it with ${fix("escape", quote)}.`;
}

function title({ records, options }: Sample): string | undefined {
  const filled = (fields: Fields): number => fields.filter(Boolean).length;
  const [first = []] = records;
  const { width } = commonWidth(records);
  const wideRecord = records.slice(1, 10).some((fields) => filled(fields) === width);
  const isPadded = options.header && first.length === width && width > 2;
  if (filled(first) > 1 || !wideRecord || !(first.length < width || isPadded)) return undefined;
  const line = first[0] ?? "";
  const remedy = /^[#%;]/.test(line)
    ? `Skip such lines with ${fix("comment", line[0]!)}.`
    : `Remove the lines above the header, or start each with # and add ${fix("comment", "#")}.`;
  return `seems to have a title above its ${width} columns: ${excerpt(line)}. ${remedy}`;
}

function raggedRows({ records, options, given, schema }: Sample): string | undefined {
  const odd = records.find((fields) => fields.length !== schema.length);
  if (odd === undefined || "mode" in given) return undefined;
  const outcome = odd.length > schema.length ? "The extra ones are dropped" : "The missing ones become null";
  const record = excerpt(odd.map((value) => value ?? "").join(options.sep));
  return `has a record with ${odd.length} fields where ${schema.length} are expected: ${record}. ${outcome}; ${fix("mode", "FAILFAST")} refuses such records.`;
}

function missedHeader({ records, given }: Sample): string | undefined {
  const [first = [], ...rest] = records;
  const startsWithDigit = (value: string | null | undefined): boolean => /^[-+]?\d/.test(value ?? "");
  if ("header" in given || rest.length === 0 || first.some((value) => !value || startsWithDigit(value)))
    return undefined;
  if (!first.some((_, index) => rest.every((fields) => startsWithDigit(fields[index])))) return undefined;
  return `seems to start with column names, which are read as data. Read it with ${fix("header", true)}.`;
}

function paddedNames({ records, options, given }: Sample): string | undefined {
  const name = options.header ? records[0]?.find((value) => value !== null && value !== value.trim()) : undefined;
  const key = name?.startsWith(" ") ? "ignoreLeadingWhiteSpace" : "ignoreTrailingWhiteSpace";
  if (!name || key.toLowerCase() in given) return undefined;
  return `has spaces around its names, as in ${excerpt(name)}, which are kept. Read it with ${fix(key, true)}.`;
}

function emptyRecords({ records }: Sample): string | undefined {
  if (!records.some((fields) => fields.every((value) => value === null))) return undefined;
  return 'has rows of nothing but separators, which are read as nulls. Leave them out with .na.drop("all").';
}

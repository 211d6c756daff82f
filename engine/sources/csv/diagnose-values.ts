// Finds columns whose values were meant as numbers or dates, but come out as text or null.
import { isDatetime, isIntegral, isNumeric, type DataType } from "../../sql/types/data-type.ts";
import type { CsvOptions } from "./csv-options.ts";
import { fix, type Sample } from "./sample.ts";
import { excerpt } from "./tidy.ts";

const WHOLE_NUMBER = /^[-+]?\d+$/;
const NUMBER = /^\s*([-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?|NaN|-?Inf(inity)?)\s*$/;
const DRESSED_NUMBER = /^[-+(−]?[$€£]? ?\d[\d.,' ]*[%)€-]?$/;
const NULL_WORD = /^(NA|N\/A|#N\/A|null|None|nan|\\N|-|\?)$/i;
const ISO_DATE = /^\d{4}-\d\d?-/;
const OTHER_DATE = /^(\d{1,4}[./-]\d\d?[./-]\d{1,4}|\d\d?[ ./-]\p{L}{3,9}[ ./-]\d{2,4}|\p{L}{3,9} \d\d?,? \d{4})\b/u;

interface Finding {
  readonly what: "dates" | "numbers" | "values";
  readonly example: string;
  readonly remedy: string;
}

export function diagnoseValues({ records, options, given, schema }: Sample): string[] {
  const rows = records.slice(options.header ? 1 : 0);
  return schema.flatMap(({ name, type }, index) => {
    const values = rows.map((fields) => fields[index] ?? "").filter((value) => value && value !== options.nullValue);
    const staysText = type.kind === "string" && options.inferSchema;
    const becomesNull = type.kind !== "string" && !options.inferSchema && !("mode" in given);
    if (values.length === 0 || !(staysText || becomesNull)) return [];
    const finding = dates(values, type, options) ?? numbers(values, type);
    if (finding === undefined) return [];
    const outcome = staysText ? "therefore stays text" : "become null";
    return `has ${finding.what} such as ${excerpt(finding.example)} in the column ${name}, which ${outcome}. ${finding.remedy}`;
  });
}

function dates(values: readonly string[], type: DataType, options: CsvOptions): Finding | undefined {
  const example = values.find((value) => !ISO_DATE.test(value));
  if (example === undefined || !(type.kind === "string" || isDatetime(type))) return undefined;
  if (!values.every((value) => OTHER_DATE.test(value))) return undefined;
  const key = example.includes(":") ? "timestampFormat" : "dateFormat";
  if (options[key] !== undefined && type.kind !== "string") return undefined;
  const pattern = key === "dateFormat" ? "dd/MM/yyyy" : "dd/MM/yyyy HH:mm";
  return {
    what: "dates",
    example,
    remedy: `Give a pattern that fits them all, in the manner of ${fix(key, pattern)}.`,
  };
}

function numbers(values: readonly string[], type: DataType): Finding | undefined {
  const isText = type.kind === "string";
  const readable = (value: string): boolean =>
    (isIntegral(type) ? WHOLE_NUMBER : NUMBER).test(type.kind === "decimal" ? value.replaceAll(",", "") : value);
  const odd = values.filter((value) => !readable(value));
  const [example] = odd;
  if (example === undefined || !(isText || isNumeric(type))) return undefined;
  if (odd.every((value) => NULL_WORD.test(value))) {
    if (!isText || odd.length === values.length) return undefined;
    return { what: "values", example, remedy: `Read it with ${fix("nullValue", example)}.` };
  }
  const isDressed = (value: string): boolean => DRESSED_NUMBER.test(value.normalize("NFKC")) && !/^[\d ]+$/.test(value);
  if (odd.every((value) => isDressed(value) && !NUMBER.test(value))) {
    return { what: "numbers", example, remedy: "Read them as text, and convert them with regexp_replace and cast." };
  }
  if (!isText)
    return { what: "values", example, remedy: `Give it another type, or refuse them with ${fix("mode", "FAILFAST")}.` };
  if (odd.length > values.length / 4) return undefined;
  return { what: "values", example, remedy: "The others are numbers: filter out such rows, or use try_cast." };
}

import { boolean, decimal, oneOf, text, type Parser } from "../../config/parse.ts";
import { LISTING_OPTIONS, option, refuseOtherOptions, type Options } from "../options.ts";
import type { TextFormats } from "../text-values.ts";

/** How a line is cut into fields. An empty `quote`, `escape` or `comment` is turned off. */
export interface Dialect {
  readonly sep: string;
  readonly quote: string;
  readonly escape: string;
  readonly comment: string;
  readonly multiLine: boolean;
  readonly trimStart: boolean;
  readonly trimEnd: boolean;
}

export interface CsvOptions extends Dialect, TextFormats {
  readonly header: boolean;
  readonly inferSchema: boolean;
  readonly preferDate: boolean;
  readonly encoding: string;
  readonly nullValue: string;
  readonly mode: "PERMISSIVE" | "DROPMALFORMED" | "FAILFAST";
  readonly corruptColumn: string;
}

const SUPPORTED = [
  ...LISTING_OPTIONS,
  "sep",
  "delimiter",
  "quote",
  "escape",
  "comment",
  "multiLine",
  "encoding",
  "charset",
  "header",
  "ignoreLeadingWhiteSpace",
  "ignoreTrailingWhiteSpace",
  "inferSchema",
  "preferDate",
  "samplingRatio",
  "nullValue",
  "nanValue",
  "positiveInf",
  "negativeInf",
  "dateFormat",
  "timestampFormat",
  "timestampNTZFormat",
  "timeZone",
  "mode",
  "columnNameOfCorruptRecord",
];

const character: Parser<string> = (value) => {
  if (value.length > 1) throw new Error("one character");
  return value === "\0" ? "" : value;
};

const separator: Parser<string> = (value) => {
  const sep = value.replace(/\\([t\\"'])/g, (_, escaped: string) => (escaped === "t" ? "\t" : escaped));
  if (sep === "" || /[\r\n]/.test(sep)) throw new Error("one or more characters, none of them a line break");
  return sep;
};

const encoding: Parser<string> = (value) => {
  try {
    return new TextDecoder(value).encoding;
  } catch {
    throw new Error("an encoding such as UTF-8, UTF-16 or ISO-8859-1");
  }
};

export function csvOptions(options: Options): CsvOptions {
  refuseOtherOptions(options, SUPPORTED, "CSV reader");
  // Inference reads every row, which is what any sample stands for.
  option(options, "samplingRatio", decimal(0, 1), 1);
  return {
    sep: option(options, "sep", separator, option(options, "delimiter", separator, ",")),
    quote: option(options, "quote", character, '"'),
    escape: option(options, "escape", character, "\\"),
    comment: option(options, "comment", character, ""),
    multiLine: option(options, "multiLine", boolean, false),
    trimStart: option(options, "ignoreLeadingWhiteSpace", boolean, false),
    trimEnd: option(options, "ignoreTrailingWhiteSpace", boolean, false),
    header: option(options, "header", boolean, false),
    inferSchema: option(options, "inferSchema", boolean, false),
    preferDate: option(options, "preferDate", boolean, true),
    encoding: option(options, "encoding", encoding, option(options, "charset", encoding, "utf-8")),
    nullValue: option(options, "nullValue", text, ""),
    nanValue: option(options, "nanValue", text, "NaN"),
    positiveInf: option(options, "positiveInf", text, "Inf"),
    negativeInf: option(options, "negativeInf", text, "-Inf"),
    dateFormat: options.dateformat,
    timestampFormat: options.timestampformat,
    timestampNtzFormat: options.timestampntzformat,
    timeZone: options.timezone,
    mode: option(options, "mode", oneOf("PERMISSIVE", "DROPMALFORMED", "FAILFAST"), "PERMISSIVE"),
    corruptColumn: option(options, "columnNameOfCorruptRecord", text, "_corrupt_record"),
  };
}

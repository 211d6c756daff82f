// DuckDB's CSV parser is fast, but reads irregular records otherwise than Spark. So it is only ever given
// regular ones: those that both read alike are copied, and the rest are rewritten from Spark's reading of them.
import type { CsvOptions } from "./csv-options.ts";
import { Tokenizer, type Fields } from "./tokenizer.ts";

export interface Layout {
  /** The number of fields that a record should have. */
  readonly width: number;
  /** Whether a record with another number of fields is malformed. */
  readonly checkWidth: boolean;
  /** Adds two fields: the record's own text, and a mark on one of the wrong width. */
  readonly keepText: boolean;
}

/** Standard CSV, with double quotes, in which every record has the same number of fields. */
export interface TidyText {
  readonly text: string;
  readonly sep: string;
  readonly newline: "\n" | "\r\n";
  readonly rows: number;
}

export class Tidier {
  private readonly sep: string;
  private readonly regular: RegExp | undefined;
  private skipHeader: boolean;
  private rest = "";

  constructor(
    private readonly options: CsvOptions,
    private readonly layout: Layout,
    atFileStart: boolean,
  ) {
    const { sep, trimStart, trimEnd } = options;
    const canCopy = /^[\0-!#-~]$/.test(sep) && sep !== "\0" && !trimStart && !trimEnd && !layout.keepText;
    this.sep = canCopy ? sep : ",";
    this.regular = canCopy ? regularRecord(options, layout.width) : undefined;
    this.skipHeader = options.header && atFileStart;
  }

  /** The length of the unfinished record that is held for the next call. */
  get pending(): number {
    return this.rest.length;
  }

  tidy(more: string, isLast: boolean): TidyText {
    const all = this.rest + more;
    const text = isLast ? all : all.slice(0, Math.max(all.lastIndexOf("\n"), all.lastIndexOf("\r")) + 1);
    const newline = text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
    const tokenizer = new Tokenizer(text, this.options);
    const parts: string[] = [];
    let rows = 0;
    let used = text.length;
    while (tokenizer.findRecord()) {
      const start = tokenizer.position;
      const copied = this.skipHeader ? 0 : this.skipRegular(tokenizer, newline);
      if (copied > 0) {
        parts.push(text.slice(start, tokenizer.position));
        rows += copied;
        continue;
      }
      const fields = tokenizer.record();
      if (!isLast && tokenizer.position >= text.length) {
        used = start;
        break;
      }
      const line = this.skipHeader ? null : this.rewrite(fields, text.slice(start, tokenizer.position));
      this.skipHeader = false;
      if (line === null) continue;
      parts.push(line, newline);
      rows++;
    }
    this.rest = all.slice(used);
    return { text: parts.join(""), sep: this.sep, newline, rows };
  }

  private skipRegular(tokenizer: Tokenizer, newline: string): number {
    const { regular } = this;
    const { text } = tokenizer;
    let rows = 0;
    if (regular === undefined) return rows;
    regular.lastIndex = tokenizer.position;
    while (regular.test(text) && text.startsWith(newline, regular.lastIndex)) {
      tokenizer.position = regular.lastIndex += newline.length;
      rows++;
    }
    return rows;
  }

  private rewrite(fields: Fields, source: string): string | null {
    const { width, checkWidth, keepText } = this.layout;
    const { mode, nullValue } = this.options;
    const malformed = checkWidth && fields.length !== width;
    if (malformed && mode === "DROPMALFORMED") return null;
    if (malformed && mode === "FAILFAST") {
      throw malformedRecord(`The record ${excerpt(source)} has ${fields.length} fields where ${width} are expected.`);
    }
    const values = Array.from({ length: width }, (_, index) => fields[index] ?? nullValue);
    if (keepText) values.push(source, malformed ? "x" : "-");
    return values.map((value) => `"${value.replaceAll('"', '""')}"`).join(this.sep);
  }
}

/** Matches one record, up to its line break. */
function regularRecord({ sep, quote, escape, comment }: CsvOptions, width: number): RegExp {
  const code = (character: string): string =>
    character && `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const bare = `[^${code(sep)}${code(quote)}"\\r\\n]*`;
  const inner = `[^"${code(escape)}\\r\\n]*`;
  const quoted = escape === quote ? `"${inner}(?:""${inner})*"` : `"${inner}"`;
  const field = quote === '"' ? `(?:${quoted}|${bare})` : bare;
  const notSkipped = `(?![\\0-\\t\\v\\f\\x0e- ]*[\\r\\n]|[${code(comment)}\\uFEFF])`;
  return new RegExp(`${notSkipped}${field}(?:${code(sep)}${field}){${width - 1}}`, "y");
}

export function malformedRecord(detail: string): Error {
  const advice = 'To process malformed records as null result, set the option "mode" to "PERMISSIVE".';
  return new Error(`[MALFORMED_RECORD_IN_PARSING] ${detail} Parse Mode: FAILFAST. ${advice}`);
}

export function excerpt(text: string): string {
  return `'${text.length > 80 ? `${text.slice(0, 80)}…` : text}'`;
}

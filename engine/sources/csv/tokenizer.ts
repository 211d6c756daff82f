// Cuts records into fields as Spark's parser does, stray quotes included.
import type { Dialect } from "./csv-options.ts";

/** An empty field without quotes is null. */
export type Fields = (string | null)[];

const MAX_RECORD_LENGTH = 64 * 1024 ** 2;

/** For a record whose end has not been found yet. */
export function checkRecordLength(length: number): void {
  if (length > MAX_RECORD_LENGTH) throw new Error("A record is longer than 64 MiB. Is a quote left open?");
}

export class Tokenizer {
  position = 0;

  constructor(
    readonly text: string,
    private readonly dialect: Dialect,
  ) {}

  /** Moves past blank lines and comments, and tells whether a record follows. */
  findRecord(): boolean {
    const { text, dialect } = this;
    while (this.position < text.length) {
      const start = this.position;
      const isComment = text[start] === dialect.comment;
      while (!this.atLineEnd() && (isComment || text[this.position]! <= " ")) this.position++;
      if (!this.atLineEnd()) {
        this.position = start;
        return true;
      }
      this.position++;
    }
    return false;
  }

  /** Reads up to the record's line break. One that ends with the text instead may be incomplete. */
  record(): Fields {
    const fields = [this.field()];
    while (!this.atLineEnd()) {
      this.position += this.dialect.sep.length;
      fields.push(this.field());
    }
    return fields;
  }

  private field(): string | null {
    if (this.dialect.trimStart) this.skipSpaces();
    if (this.text[this.position] === this.dialect.quote) return this.quoted();
    const value = this.restOfField();
    return (this.dialect.trimEnd ? value.trimEnd() : value) || null;
  }

  private quoted(): string {
    const { text } = this;
    const { quote, escape, multiLine } = this.dialect;
    let value = "";
    let from = ++this.position;
    while (multiLine ? this.position < text.length : !this.atLineEnd()) {
      const character = text[this.position];
      const next = text[this.position + 1];
      if ((character === escape && (next === quote || next === escape)) || (character === "\r" && next === "\n")) {
        value += text.slice(from, this.position);
        from = this.position + 1;
        this.position += 2;
      } else if (character === quote) {
        return this.afterQuote(value + text.slice(from, this.position));
      } else {
        this.position++;
      }
    }
    return value + text.slice(from, this.position);
  }

  /** A quote that does not end its field makes the whole field plain text, up to the next separator. */
  private afterQuote(value: string): string {
    const quoteAt = this.position++;
    this.skipSpaces();
    if (this.atFieldEnd()) return value;
    this.position = quoteAt;
    return this.dialect.quote + value + this.restOfField();
  }

  private restOfField(): string {
    const start = this.position;
    while (!this.atFieldEnd()) this.position++;
    return this.text.slice(start, this.position);
  }

  private skipSpaces(): void {
    while (!this.atFieldEnd() && this.text[this.position]! <= " ") this.position++;
  }

  private atFieldEnd(): boolean {
    const { sep } = this.dialect;
    return this.atLineEnd() || (this.text[this.position] === sep[0] && this.text.startsWith(sep, this.position));
  }

  private atLineEnd(): boolean {
    const character = this.text[this.position];
    return character === undefined || character === "\n" || character === "\r";
  }
}

/** The first records of a text. */
export function firstRecords(text: string, dialect: Dialect, limit: number): Fields[] {
  const tokenizer = new Tokenizer(text, dialect);
  const records: Fields[] = [];
  while (records.length < limit && tokenizer.findRecord()) records.push(tokenizer.record());
  return records;
}

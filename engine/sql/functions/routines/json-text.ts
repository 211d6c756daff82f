// JSON as Spark's parser reads it. JSON.parse would lose a number's digits and repeated keys, and refuses 'quotes'.
import { doubleText } from "../../types/number-text.ts";

export type Json =
  | null
  | boolean
  | string
  | { readonly kind: "number"; readonly text: string }
  | { readonly kind: "array"; readonly items: readonly Json[] }
  | { readonly kind: "object"; readonly entries: readonly (readonly [string, Json])[] };

const MAX_DEPTH = 1000;
const SPACE = /[ \t\r\n]*/y;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?(?![\d.])|NaN|[+-]?Infinity|[+-]INF/y;
const WORD = /(?:true|false|null)\b/y;
const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'/sy;
const ESCAPES: Readonly<Record<string, string>> = {
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  '"': '"',
  "'": "'",
  "/": "/",
  "\\": "\\",
};

const MALFORMED = new Error("Malformed JSON.");

/** The first value in the text, or `undefined` if it is malformed. Whatever follows that value is ignored. */
export function parseJson(text: string): Json | undefined {
  try {
    return new Parser(text).value(0);
  } catch (error) {
    if (error === MALFORMED) return undefined;
    throw error;
  }
}

export function isInteger(text: string): boolean {
  return /^-?\d+$/.test(text);
}

/** Compact text. As in Spark, a fraction passes through a double. */
export function jsonText(json: Json): string {
  if (typeof json === "string") return quoteJson(json);
  if (json === null || typeof json === "boolean") return String(json);
  switch (json.kind) {
    case "number":
      return isInteger(json.text) ? json.text : numberJson(doubleText(numberOf(json.text)));
    case "array":
      return `[${json.items.map(jsonText).join(",")}]`;
    case "object":
      return `{${json.entries.map(([key, value]) => `${quoteJson(key)}:${jsonText(value)}`).join(",")}}`;
  }
}

export function numberOf(text: string): number {
  return Number(text.replace("INF", "Infinity"));
}

/** NaN and the infinities are written as strings. */
export function numberJson(text: string): string {
  return /\d/.test(text) ? text : `"${text}"`;
}

export function quoteJson(text: string): string {
  return JSON.stringify(text).replaceAll(/\\u(\w{4})|\\./g, (escape, digits?: string) =>
    digits === undefined ? escape : `\\u${digits.toUpperCase()}`,
  );
}

export function itemsOf(json: Json | undefined): readonly Json[] | undefined {
  return typeof json === "object" && json?.kind === "array" ? json.items : undefined;
}

export function entriesOf(json: Json | undefined): readonly (readonly [string, Json])[] | undefined {
  return typeof json === "object" && json?.kind === "object" ? json.entries : undefined;
}

class Parser {
  private at = 0;

  constructor(private readonly text: string) {}

  value(depth: number): Json {
    if (depth > MAX_DEPTH) throw MALFORMED;
    if (this.accept("[")) return { kind: "array", items: this.listUntil("]", () => this.value(depth + 1)) };
    if (this.accept("{")) return { kind: "object", entries: this.listUntil("}", () => this.entry(depth + 1)) };
    const first = this.text.charAt(this.at);
    if (first === '"' || first === "'") return this.string();
    if (first !== "t" && first !== "f" && first !== "n") return { kind: "number", text: this.take(NUMBER) };
    const word = this.take(WORD);
    return word === "null" ? null : word === "true";
  }

  private entry(depth: number): [string, Json] {
    this.take(SPACE);
    const key = this.string();
    if (!this.accept(":")) throw MALFORMED;
    return [key, this.value(depth)];
  }

  private listUntil<T>(end: string, item: () => T): T[] {
    if (this.accept(end)) return [];
    const items = [item()];
    while (this.accept(",")) items.push(item());
    if (!this.accept(end)) throw MALFORMED;
    return items;
  }

  private string(): string {
    const body = this.take(STRING).slice(1, -1);
    if (!body.includes("\\")) return body;
    return body.replaceAll(/\\(?:u([\da-fA-F]{4})|(.))/gs, (_, digits?: string, letter = "") => {
      const character =
        digits === undefined ? ESCAPES[String(letter)] : String.fromCharCode(Number.parseInt(digits, 16));
      if (character === undefined) throw MALFORMED;
      return character;
    });
  }

  private accept(character: string): boolean {
    if (this.text.charCodeAt(this.at) <= 0x20) this.take(SPACE);
    if (this.text[this.at] !== character) return false;
    this.at++;
    return true;
  }

  private take(token: RegExp): string {
    const start = this.at;
    token.lastIndex = start;
    if (!token.test(this.text)) throw MALFORMED;
    this.at = token.lastIndex;
    return this.text.slice(start, this.at);
  }
}

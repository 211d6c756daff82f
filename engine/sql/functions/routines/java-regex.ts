// Translates Java's regular expressions for JavaScript, and for DuckDB's RE2 where it would match the same text.
import { SparkError } from "../../../errors.ts";
import { memoize } from "../../types/memoize.ts";

export interface JavaRegex {
  /** Global. */
  readonly regex: RegExp;
  readonly groups: number;
  /** For RE2, unless it has no equivalent. */
  readonly re2: string | undefined;
  /** For RE2, when only the presence of a match counts. */
  readonly re2Test: string | undefined;
  readonly isAnchored: boolean;
}

const LINE_ENDS = String.raw`\n\r\u{85}\u{2028}\u{2029}`;
const WORD = String.raw`[\p{L}\p{Nd}_]`;
const LAST_LINE_BREAK = String.raw`(?:\r\n|[${LINE_ENDS}])?$`;
const END_OF_INPUT = `(?=${LAST_LINE_BREAK})`;

const CLASSES: Readonly<Record<string, string>> = {
  d: "0-9",
  w: "0-9A-Za-z_",
  s: String.raw`\u{9}-\u{d}\u{20}`,
  v: String.raw`\u{a}-\u{d}\u{85}\u{2028}\u{2029}`,
  h: String.raw`\u{9}\u{20}\u{a0}\u{1680}\u{180e}\u{2000}-\u{200a}\u{202f}\u{205f}\u{3000}`,
};
const POSIX_CLASSES: Readonly<Record<string, string>> = {
  Lower: "a-z",
  Upper: "A-Z",
  Alpha: "A-Za-z",
  Digit: "0-9",
  Alnum: "0-9A-Za-z",
  XDigit: "0-9A-Fa-f",
  ASCII: String.raw`\u{0}-\u{7f}`,
  Graph: String.raw`\u{21}-\u{7e}`,
  Print: String.raw`\u{20}-\u{7e}`,
  Blank: String.raw`\u{9}\u{20}`,
  Space: String.raw`\u{9}-\u{d}\u{20}`,
  Cntrl: String.raw`\u{0}-\u{1f}\u{7f}`,
  Punct: String.raw`\u{21}-\u{2f}\u{3a}-\u{40}\u{5b}-\u{60}\u{7b}-\u{7e}`,
};
const CONTROLS: Readonly<Record<string, string>> = { t: "\t", n: "\n", r: "\r", f: "\f", a: "\u0007", e: "\u001b" };
const ASSERTIONS: Readonly<Record<string, string>> = {
  A: "^",
  z: "$",
  Z: END_OF_INPUT,
  b: `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`,
  B: `(?:(?<=${WORD})(?=${WORD})|(?<!${WORD})(?!${WORD}))`,
  R: String.raw`(?:\r\n|[${CLASSES.v}])`,
};

const ESCAPE = String.raw`\\(?:[pP](?:\{[^}]*\}|.)|x\{[\da-fA-F]+\}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|0[0-7]{1,3}|c.|k<\w+>|.)`;
const TOKEN = new RegExp(
  String.raw`${ESCAPE}|\(\?(?:[a-zA-Z-]*[:)]|<?[=!]|>|<\w+>)|(?:[*+?]|\{\d+(?:,\d*)?\})[?+]?|.`,
  "suy",
);
const CLASS_TOKEN = new RegExp(String.raw`${ESCAPE}|&&|\[\^?|.`, "suy");

export const javaRegex = memoize((pattern): JavaRegex => {
  const source = new Translation(pattern).run();
  let regex: RegExp;
  try {
    regex = new RegExp(source, "gv");
  } catch {
    throw invalid(pattern);
  }
  const groups = (new RegExp(`${source}|`, "v").exec("")?.length ?? 1) - 1;
  // To learn only whether there is a match, a final $ may take the line break instead of looking past it.
  const testing = source.endsWith(END_OF_INPUT) ? source.slice(0, -END_OF_INPUT.length) + LAST_LINE_BREAK : source;
  return { regex, groups, re2: forRe2(source), re2Test: forRe2(testing), isAnchored: /(?<!\[)\^|\$/.test(source) };
});

/** Lookarounds, back-references, names, properties and nested classes are left to JavaScript. */
function forRe2(source: string): string | undefined {
  const isPlain = !/\(\?[=!<]|\\[1-9kpP]|\[[^\]]*\[|\{\d{4}|,\d{4}/.test(source.replaceAll(/\\u\{\w+\}/g, "u"));
  return isPlain ? source.replaceAll(String.raw`\u{`, String.raw`\x{`) : undefined;
}

function invalid(pattern: string): SparkError {
  return new SparkError("INVALID_PARAMETER_VALUE.PATTERN", `'${pattern}' is not a valid regular expression.`);
}

function escaped(character: string): string {
  return /\w/.test(character) ? character : String.raw`\u{${(character.codePointAt(0) ?? 0).toString(16)}}`;
}

class Translation {
  private readonly text: string;
  private at = 0;
  private flags = "";
  private readonly outerFlags: string[] = [];

  constructor(private readonly pattern: string) {
    const quoted = (all: string, inside?: string): string => inside?.replaceAll(/\W/gu, String.raw`\$&`) ?? all;
    this.text = pattern.replaceAll(/\\Q(.*?)(?:\\E|$)|\\./gs, quoted);
  }

  run(): string {
    let source = "";
    while (this.at < this.text.length) source += this.translate(this.next(TOKEN));
    return source;
  }

  private next(tokens: RegExp): string {
    tokens.lastIndex = this.at;
    const [token] = tokens.exec(this.text) ?? [];
    if (token === undefined || token === "\\") throw invalid(this.pattern);
    this.at += token.length;
    return token;
  }

  private refuse(what: string): never {
    throw new SparkError("UNSUPPORTED_FEATURE", `${what} in a regular expression is not supported: '${this.pattern}'.`);
  }

  private translate(token: string): string {
    if (token.startsWith("(")) return this.open(token);
    if (/^([*+?]|\{\d)/.test(token))
      return token.length > 1 && token.endsWith("+") ? this.refuse("A possessive quantifier") : token;
    if (/^\\([1-9]|k<)/.test(token) || token === "|" || token === "{") return token;
    if (this.flags.includes("x") && /^[\s#]$/.test(token)) return token === "#" ? this.next(/.*\n?/y).slice(0, 0) : "";
    switch (token) {
      case ")":
        this.flags = this.outerFlags.pop() ?? this.flags;
        return token;
      case "[":
        return this.characterClass(this.text[this.at] === "^" ? `[${this.next(/\^/y)}` : "[");
      case ".":
        return this.flags.includes("s") ? String.raw`[\u{0}-\u{10ffff}]` : `[^${LINE_ENDS}]`;
      case "^":
        return this.flags.includes("m") ? String.raw`(?:^|(?<=[${LINE_ENDS}])(?<!\r(?=\n)))(?!$)` : "^";
      case "$":
        return this.flags.includes("m") ? String.raw`(?=[${LINE_ENDS}]|$)(?<!\r(?=\n))` : END_OF_INPUT;
      default:
        return (token.startsWith("\\") ? ASSERTIONS[token.slice(1)] : undefined) ?? this.atom(token);
    }
  }

  private atom(token: string): string {
    const named = this.namedClass(token);
    if (named !== undefined) return `[${named.negated ? "^" : ""}${named.members}]`;
    const character = this.character(token);
    const other = this.otherCase(character);
    return other === "" ? escaped(character) : `[${escaped(character)}${escaped(other)}]`;
  }

  private open(token: string): string {
    if (token === "(?>") this.refuse("An atomic group");
    const [, on, off = "", end] = /^\(\?([a-zA-Z]*)(?:-([a-zA-Z]*))?([:)])$/.exec(token) ?? [];
    if (end !== ")") this.outerFlags.push(this.flags);
    if (on === undefined) return token;
    if (/[^imsux]/.test(on)) this.refuse(`The flag (?${on})`);
    this.flags = Array.from(this.flags + on)
      .filter((flag) => !off.includes(flag))
      .join("");
    return end === ":" ? "(?:" : "";
  }

  private characterClass(opening: string): string {
    const operands = [""];
    for (
      let token = this.next(CLASS_TOKEN), first = true;
      first || token !== "]";
      token = this.next(CLASS_TOKEN), first = false
    ) {
      if (token === "&&") operands.push("");
      else
        operands.push(`${operands.pop()}${token.startsWith("[") ? this.characterClass(token) : this.members(token)}`);
    }
    return `${opening}${operands.length === 1 ? operands.join("") : operands.map((members) => `[${members}]`).join("&&")}]`;
  }

  private members(token: string): string {
    const named = this.namedClass(token);
    if (named !== undefined) return named.negated ? `[^${named.members}]` : named.members;
    const low = this.character(token);
    const isRange = this.text[this.at] === "-" && !"[]".includes(this.text[this.at + 1] ?? "]");
    if (isRange) this.at++;
    const high = isRange ? this.character(this.next(CLASS_TOKEN)) : low;
    const range = (from: string, to: string): string =>
      from === to ? escaped(from) : `${escaped(from)}-${escaped(to)}`;
    const [otherLow, otherHigh] = [this.otherCase(low), this.otherCase(high)];
    return range(low, high) + (otherLow !== "" && otherLow <= otherHigh ? range(otherLow, otherHigh) : "");
  }

  private namedClass(token: string): { members: string; negated: boolean } | undefined {
    const [, letter = "", property] = /^\\([dwshv]|p(?=.))\{?(.*?)\}?$/i.exec(token) ?? [];
    if (property === undefined) return undefined;
    const negated = letter !== letter.toLowerCase();
    const name = property.replace(/^Is/, "");
    const isScript =
      name.length > 2 &&
      property.startsWith("Is") &&
      !/^(Alphabetic|Letter|Lowercase|Uppercase|Punctuation|White_Space)$/.test(name);
    const members =
      CLASSES[letter.toLowerCase()] ?? POSIX_CLASSES[property] ?? String.raw`\p{${isScript ? "Script=" : ""}${name}}`;
    return { members, negated };
  }

  private character(token: string): string {
    if (!token.startsWith("\\")) return token;
    const [, kind = "", digits = ""] = /^\\(.)\{?(.*?)\}?$/su.exec(token) ?? [];
    if (digits !== "" && kind === "c") return String.fromCodePoint(digits.charCodeAt(0) ^ 64);
    if (digits !== "") return String.fromCodePoint(Number.parseInt(digits, kind === "0" ? 8 : 16));
    if (/[GX]/.test(kind)) this.refuse(token);
    if (/[a-z\d]/i.test(kind) && CONTROLS[kind] === undefined) throw invalid(this.pattern);
    return CONTROLS[kind] ?? kind;
  }

  /** Java ignores the case of ASCII letters only, unless it has the flag u. */
  private otherCase(character: string): string {
    if (!this.flags.includes("i") || (character > "z" && !this.flags.includes("u"))) return "";
    return (
      [character.toLowerCase(), character.toUpperCase()].find(
        (other) => other !== character && other.length === character.length,
      ) ?? ""
    );
  }
}

// The formats of to_number and to_char, such as '$9,999.99MI'.
import { SparkError } from "../../../errors.ts";
import { type DecimalType, decimal } from "../../types/data-type.ts";
import { decimalText, rescale } from "../../types/decimal.ts";
import { memoize } from "../../types/memoize.ts";
import { giving } from "./routine.ts";

interface Picture {
  readonly leadingSign: string;
  readonly currency: string;
  /** 0, 9 and commas. */
  readonly whole: string;
  readonly hasPoint: boolean;
  readonly trailingSign: string;
  readonly type: DecimalType;
}

const PICTURE = /^(S|MI)?(\$?)((?:[09]+(?:,[09]+)*)?)(?:(\.)([09]*))?(S|MI|PR)?$/;
const SIGN_PATTERNS: Readonly<Record<string, string>> = { S: "[+-]?", MI: "-?", PR: ">?" };

export const pictureOf = memoize((format): Picture => {
  const match = PICTURE.exec(format.toUpperCase().replaceAll("G", ",").replace("D", "."));
  const [, leadingSign = "", currency = "", whole = "", point, fraction = "", trailingSign = ""] = match ?? [];
  const precision = whole.replaceAll(",", "").length + fraction.length;
  if (precision === 0) {
    const subclass = /[09]/.test(format) ? "UNEXPECTED_TOKEN" : "WRONG_NUM_DIGIT";
    throw new SparkError(`INVALID_FORMAT.${subclass}`, `'${format}' is not a number format, such as '$9,999.99'.`, {
      name: "AnalysisException",
    });
  }
  return {
    leadingSign,
    currency,
    whole,
    hasPoint: point !== undefined,
    trailingSign,
    type: decimal(precision, fraction.length),
  };
});

const readerOf = memoize((format) => {
  const { leadingSign, currency, hasPoint, trailingSign, type } = pictureOf(format);
  const opening = `${trailingSign === "PR" ? "<?" : ""}${SIGN_PATTERNS[leadingSign] ?? ""}${currency === "" ? "" : String.raw`\$`}`;
  const fraction = hasPoint ? String.raw`(?:\.(\d{0,${type.scale}}))?` : "";
  return new RegExp(String.raw`^\s*${opening}\s*([\d,]*)${fraction}\s*${SIGN_PATTERNS[trailingSign] ?? ""}\s*$`);
});

/** A group that starts with 0 must be full, and so must every group after the first. */
function fitsGroups(digits: string, picture: string): boolean {
  const [groups, wanted] = [digits.split(",").toReversed(), picture.split(",").toReversed()];
  const fits = (group: string, index: number): boolean => {
    const { length } = groups[index] ?? "";
    return group.startsWith("0") ? length === group.length : length <= group.length;
  };
  return groups.length <= wanted.length && wanted.every(fits);
}

function toNumber(text: string, format: string, strict: boolean): string | null {
  const [, whole, fraction = ""] = readerOf(format).exec(text) ?? [];
  if (
    whole !== undefined &&
    /\d/.test(text) &&
    fitsGroups(whole, pictureOf(format).whole) &&
    text.includes("<") === text.includes(">")
  ) {
    return `${/[-<]/.test(text) ? "-" : ""}0${whole.replaceAll(",", "")}.${fraction}0`;
  }
  if (!strict) return null;
  throw new SparkError("INVALID_FORMAT.MISMATCH_INPUT", `The input '${text}' does not match the format '${format}'.`);
}

function toChar(unscaled: bigint, scale: number, format: string): string {
  const { leadingSign, currency, whole, hasPoint, trailingSign, type } = pictureOf(format);
  const isNegative = unscaled < 0n;
  const size = isNegative ? -unscaled : unscaled;
  const fitted = rescale(size, type.scale - scale);
  const overflows = rescale(fitted, scale - type.scale) !== size || fitted >= 10n ** BigInt(type.precision);
  const [digits = "", fraction = ""] = decimalText(fitted, type.scale).split(".");
  const body = overflows ? whole.replaceAll(/\d/g, "#") : wholeText(size === 0n ? "" : digits, whole);
  const sign = (kind: string): string =>
    kind === "S" || kind === "MI" ? (isNegative ? "-" : kind === "S" ? "+" : " ") : "";
  const brackets = trailingSign !== "PR" ? ["", ""] : isNegative ? ["<", ">"] : ["", "  "];
  const [, padding = "", shown = ""] = /^( *)(.*)$/.exec(body) ?? [];
  const tail = hasPoint ? `.${overflows ? "#".repeat(type.scale) : fraction}` : "";
  return `${currency === "" ? padding : ""}${brackets[0]}${sign(leadingSign)}${currency === "" ? "" : currency + padding}${shown}${tail}${sign(trailingSign)}${brackets[1]}`;
}

function wholeText(digits: string, picture: string): string {
  const left = Array.from(digits);
  const fillsFrom = picture.startsWith("0") ? 0 : Infinity;
  const shown = Array.from(picture)
    .toReversed()
    .map((mark, fromEnd) => {
      const fills = picture.length - 1 - fromEnd >= fillsFrom;
      if (mark === ",") return left.length > 0 || fills ? "," : " ";
      return left.pop() ?? (fills ? "0" : " ");
    });
  return shown.toReversed().join("");
}

export const PICTURE_ROUTINES = {
  toNumber: giving("text", toNumber),
  toChar: giving("text", toChar),
};

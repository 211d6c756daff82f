// Java's String.format and DecimalFormat, for the United States.
import { SparkError } from "../../../errors.ts";
import {
  type DataType,
  type IntegralKind,
  innerTypes,
  isFloating,
  isIntegral,
  sqlTypeName,
} from "../../types/data-type.ts";
import { decimalText, parseDecimal, rescale } from "../../types/decimal.ts";
import { memoize } from "../../types/memoize.ts";
import { INTEGRAL_BITS } from "../../types/parse-value.ts";
import { renderValue } from "../../types/render.ts";
import type { Value } from "../../types/value.ts";
import { dropDigits } from "./numbers.ts";
import { giving, typeFrom } from "./routine.ts";

interface Specifier {
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  readonly conversion: string;
}

const SPECIFIER = /%(?:(\d+)\$)?([-#+ 0,(<]*)(\d+)?(?:\.(\d+))?(.?)/g;
const MAX_EXACT_PLACES = 100;

function illegalFormat(message: string): SparkError {
  return new SparkError("ILLEGAL_FORMAT", message);
}

function formatString(format: string, typesJson: string, values: readonly Value[]): string {
  const types = innerTypes(typeFrom(typesJson));
  let next = 0;
  let index = 0;
  return format.replaceAll(SPECIFIER, (text: string, ...groups: (string | undefined)[]) => {
    const [place, flags = "", width, precision, conversion = ""] = groups;
    if (conversion === "%" || conversion === "n") return conversion === "n" ? "\n" : "%";
    if (!flags.includes("<")) index = place === undefined ? next++ : Number(place) - 1;
    const type = types[index];
    if (type === undefined) throw illegalFormat(`There is no argument for '${text}'.`);
    const specifier = {
      flags,
      width: Number(width ?? 0),
      precision: precision === undefined ? undefined : Number(precision),
      conversion: conversion.toLowerCase(),
    };
    const body = converted(values[index] ?? null, type, specifier);
    const padded = flags.includes("-") ? body.padEnd(specifier.width) : body.padStart(specifier.width);
    return conversion === specifier.conversion ? padded : padded.toUpperCase();
  });
}

function converted(value: Value, type: DataType, specifier: Specifier): string {
  const { conversion, precision } = specifier;
  if (conversion === "b") return String(value !== null && value !== false).slice(0, precision);
  if (value === null) return "null".slice(0, precision);
  // Spark passes a date or an interval as the number that it is stored as.
  const text =
    isFloating(type) || type.kind === "decimal" || typeof value === "object"
      ? renderValue(value, type, { timeZone: "UTC" })
      : String(value);
  if (conversion === "s") return text.slice(0, precision);
  if (isIntegral(type) && "dxoc".includes(conversion))
    return integerText(BigInt(text), INTEGRAL_BITS[type.kind as IntegralKind], specifier);
  if (isFloating(type) && (conversion === "f" || conversion === "e")) return fractionText(Number(value), specifier);
  if ("gaht".includes(conversion))
    throw new SparkError("UNSUPPORTED_FEATURE", `The conversion %${conversion} of \`format_string\` is not supported.`);
  throw illegalFormat(`%${conversion} cannot write a ${sqlTypeName(type)}.`);
}

function integerText(value: bigint, bits: number, specifier: Specifier): string {
  const { conversion, flags } = specifier;
  if (conversion === "c") return String.fromCodePoint(Number(value));
  if (conversion === "d") return signed(String(value < 0n ? -value : value), value < 0n, specifier);
  const prefix = flags.includes("#") ? (conversion === "x" ? "0x" : "0") : "";
  const digits = BigInt.asUintN(bits, value).toString(conversion === "x" ? 16 : 8);
  return prefix + digits.padStart(flags.includes("0") ? specifier.width - prefix.length : 0, "0");
}

/** Java rounds the digits that the number prints as, half away from zero. */
function fractionText(value: number, specifier: Specifier): string {
  const { precision = 6, conversion } = specifier;
  if (!Number.isFinite(value)) return String(value);
  const [mantissa = "", power = "0"] =
    conversion === "e" ? Math.abs(value).toExponential().split("e") : [String(Math.abs(value))];
  const { unscaled, scale } = parseDecimal(mantissa) ?? { unscaled: 0n, scale: 0 };
  const digits = decimalText(rescale(unscaled, precision - scale), precision);
  const isNegative = value < 0 || Object.is(value, -0);
  if (conversion === "f") return signed(digits, isNegative, specifier);
  const carried = digits.startsWith("10");
  const exponent = Number(power) + (carried ? 1 : 0);
  return signed(
    `${carried ? digits.replace("0", "") : digits}e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`,
    isNegative,
    specifier,
  );
}

function signed(digits: string, isNegative: boolean, { flags, width }: Specifier): string {
  const [before, after] = isNegative
    ? flags.includes("(")
      ? ["(", ")"]
      : ["-", ""]
    : [/[+ ]/.exec(flags)?.[0] ?? "", ""];
  const body = flags.includes(",") ? grouped(digits, 3) : digits;
  return before + body.padStart(flags.includes("0") ? width - before.length - after.length : 0, "0") + after;
}

function grouped(digits: string, size: number): string {
  return digits.replace(/^\d+/, (whole) => whole.replaceAll(new RegExp(String.raw`\B(?=(\d{${size}})+$)`, "g"), ","));
}

const decimalFormat = memoize((pattern) => {
  const [, prefix = "", whole, fraction = "", suffix = ""] =
    /^([^#0,.;'E]*)([#,]*[0,]*)(?:\.(0*#*))?([^#0,.;'E]*)$/.exec(pattern || "#,##0") ?? [];
  if (whole === undefined)
    throw new SparkError("UNSUPPORTED_FEATURE", `The number format '${pattern}' is not supported.`);
  const zeros = (text: string): number => text.replaceAll(/[^0]/g, "").length;
  const group = whole.includes(",") ? whole.length - whole.lastIndexOf(",") - 1 : 0;
  const minWhole = zeros(whole) || (whole !== "" && zeros(fraction) === 0 ? 1 : 0);
  return {
    prefix,
    suffix,
    group,
    minWhole,
    minPlaces: zeros(fraction),
    places: fraction.length,
    shift: pattern.includes("%") ? 2 : 0,
  };
});

/** It rounds a double's exact value, half to even. */
function formatNumber(text: string, isDouble: boolean, pattern: string): string {
  const { prefix, suffix, group, minWhole, minPlaces, places, shift } = decimalFormat(pattern);
  const size = text.replace(/^-/, "");
  const shown = parseDecimal(size);
  if (shown === undefined) return text.replace("Infinity", "∞");
  const needsExact = isDouble && shown.scale > places + shift;
  const { unscaled, scale } = (needsExact ? parseDecimal(Number(size).toFixed(MAX_EXACT_PLACES)) : undefined) ?? shown;
  const [whole = "", fraction = ""] = decimalText(
    dropDigits(unscaled, scale - shift - places, "halfEven"),
    places,
  ).split(".");
  const kept = fraction.replace(/0+$/, "").padEnd(minPlaces, "0");
  const digits = whole.replace(/^0/, "").padStart(kept === "" ? Math.max(minWhole, 1) : minWhole, "0");
  return `${size === text ? "" : "-"}${prefix}${group > 0 ? grouped(digits, group) : digits}${kept === "" ? "" : `.${kept}`}${suffix}`;
}

export const PRINTF_ROUTINES = {
  formatString: giving("text", formatString),
  formatNumber: giving("text", formatNumber),
};

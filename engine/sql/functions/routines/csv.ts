import { csvOptions } from "../../../sources/csv/csv-options.ts";
import { type Fields, Tokenizer } from "../../../sources/csv/tokenizer.ts";
import type { Options } from "../../../sources/options.ts";
import { type DataType, innerTypes, isIntegral } from "../../types/data-type.ts";
import { memoize } from "../../types/memoize.ts";
import type { Value } from "../../types/value.ts";
import { corruptColumn, forDuck, optionsFrom, readScalar, scalarText, withMalformed } from "./records.ts";
import { giving, typeFrom } from "./routine.ts";

const dialectFrom = memoize((json) => csvOptions(optionsFrom(json)));

export function csvFields(text: string, optionsJson: string): Fields {
  return new Tokenizer(text, { ...dialectFrom(optionsJson), multiLine: true }).record();
}

export function readField(text: string, type: DataType, options: Options): Value | undefined {
  if (type.kind === "boolean") return { true: true, false: false }[text.toLowerCase()];
  return isIntegral(type) && text !== text.trim() ? undefined : readScalar(text, type, options);
}

function fromCsv(text: string, typeJson: string, optionsJson: string): string | null {
  const [type, options] = [typeFrom(typeJson), optionsFrom(optionsJson)];
  const fields = type.kind === "struct" ? type.fields : [];
  const columns = fields.filter(({ name }) => name !== corruptColumn(options));
  const texts = csvFields(text, optionsJson);
  const values = fields.map((field) => {
    const given = texts[columns.indexOf(field)] ?? null;
    return given === null || given === dialectFrom(optionsJson).nullValue
      ? null
      : readField(given, field.type, options);
  });
  const read = values.map((value) => value ?? null);
  const isMalformed = values.includes(undefined) || texts.length !== columns.length;
  return forDuck(isMalformed ? withMalformed(read, fields, text, options) : read, type);
}

function toCsv(values: readonly Value[], typeJson: string, optionsJson: string): string {
  const { sep, quote, escape, nullValue } = dialectFrom(optionsJson);
  const fields = innerTypes(typeFrom(typeJson)).map((type, index) => {
    const value = values[index] ?? null;
    if (value === null) return nullValue;
    const text = scalarText(value, type, optionsFrom(optionsJson)).trim();
    if (text !== "" && ![sep, quote, "\n", "\r"].some((special) => text.includes(special))) return text;
    return (
      quote +
      Array.from(text, (character) =>
        character === quote || character === escape ? escape + character : character,
      ).join("") +
      quote
    );
  });
  return fields.join(sep);
}

export const CSV_ROUTINES = {
  fromCsv: giving("text", fromCsv),
  toCsv: giving("text", toCsv),
};

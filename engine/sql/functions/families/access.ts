// Building structs and sequences, and reading one element of an array or a map.
import { type Typed, intervalParts, shiftedSql } from "../../codegen/datetime.ts";
import { ifElse, raise, share, struct, typed, unlessNull } from "../../codegen/sql-text.ts";
import type { Expression } from "../../tree/expression.ts";
import { MICROS_PER_DAY } from "../../types/calendar.ts";
import { canCastImplicitly, widerType } from "../../types/coercion.ts";
import {
  DAY_TIME_INTERVAL,
  type DataType,
  INTEGER,
  LONG,
  TIMESTAMP_NTZ,
  arrayOf,
  field,
  isDatetime,
  isIntegral,
  structOf,
} from "../../types/data-type.ts";
import { constantString } from "../constants.ts";
import { type Family, type ScalarFunction, type Site, scalar } from "../definition.ts";
import { alternate, commonType, elementType, keyType, unexpectedType, valueType } from "../helpers.ts";
import { ANY, ARRAY, MAP, oneOf, optional, plain, rest } from "../parameters.ts";
import { isInterval } from "./arithmetic-types.ts";

const MICROS_PER_MONTH = 28n * MICROS_PER_DAY;

function lookupTypes(
  { col, key }: { col: Expression; key: Expression },
  site: Site,
): { col?: DataType; key: DataType } {
  if (col.type.kind !== "map") {
    const isTooWide = key.type.kind === "long" && site.name.endsWith("element_at");
    const isIndex =
      site.name === "get"
        ? canCastImplicitly(key.type, INTEGER)
        : (isIntegral(key.type) && !isTooWide) || key.type.kind === "null";
    return { key: isIndex ? INTEGER : unexpectedType(key.type, "an INT index", site) };
  }
  if (site.name === "getitem")
    return {
      key: canCastImplicitly(key.type, keyType(col))
        ? keyType(col)
        : unexpectedType(key.type, "a key of the map's type", site),
    };
  const mixesText =
    (keyType(col).kind === "string") !== (key.type.kind === "string") &&
    key.type.kind !== "null" &&
    keyType(col).kind !== "null";
  const type =
    (mixesText ? undefined : widerType(keyType(col), key.type)) ??
    site.mismatch("MAP_FUNCTION_DIFF_TYPES", `\`${site.name}\` needs a key of the map's type.`);
  return { col: { ...col.type, key: type }, key: type };
}

function lookup(
  doc: string,
  params: { col: typeof ARRAY; key: typeof ANY | ReturnType<typeof plain> },
  fromArray: (list: string, index: string) => string,
): ScalarFunction {
  return scalar({
    doc,
    params,
    coerce: lookupTypes,
    returns: ({ col }) => (col.type.kind === "map" ? valueType(col) : elementType(col)),
    nulls: "partial",
    sql: ({ col, key }, { args }) =>
      args.col.type.kind === "map" ? `map_extract_value(${col}, ${key})` : fromArray(col, typed(key, LONG)),
  });
}

function outOfBounds(errorClass: string, list: string, index: string, instead: string): string {
  return raise(
    errorClass,
    `The index {} is out of bounds. The array has {} elements. Use \`${instead}\` to get NULL instead.`,
    index,
    `len(${list})`,
  );
}

function fromOne(list: string, index: string, beyond: string): string {
  const zero = unlessNull(
    [list],
    raise("INVALID_INDEX_OF_ZERO", "The index 0 is invalid: the first element has index 1."),
  );
  return `CASE WHEN ${index} = 0 THEN ${zero} WHEN abs(${index}) > len(${list}) THEN ${beyond} ELSE list_extract(${list}, ${index}) END`;
}

function badSequence(start: string, stop: string): string {
  return raise(
    "_LEGACY_ERROR_TEMP_3243",
    "Illegal sequence boundaries: the step does not lead from {} to {}.",
    start,
    stop,
  );
}

function integerSequence(start: string, stop: string, step: string): string {
  const isIllegal = `${start} <> ${stop} AND sign(${step}) <> ${ifElse(`${stop} > ${start}`, "1", "-1")}`;
  return ifElse(
    isIllegal,
    badSequence(start, stop),
    `generate_series(${start}, ${stop}, ${ifElse(`${step} = 0`, "1", step)})`,
  );
}

/** Each element is the start plus a multiple of the step, so that month ends do not drift. */
function timeSequence(start: string, stop: string, type: DataType, step: Typed, timeZone: string): string {
  const [months, days, micros] = intervalParts(step.sql);
  const shortest =
    {
      yearMonthInterval: `${typed(step.sql, LONG)} * ${MICROS_PER_MONTH}`,
      calendarInterval: `${typed(months, LONG)} * ${MICROS_PER_MONTH} + ${typed(days, LONG)} * ${MICROS_PER_DAY} + ${micros}`,
    }[step.type.kind as string] ?? step.sql;
  const scaled =
    step.type.kind === "calendarInterval"
      ? struct([months, days, micros].map((part) => `${part} * place`))
      : `${step.sql} * place`;
  const moving = type.kind === "date" ? TIMESTAMP_NTZ : type;
  const element = shiftedSql(
    { sql: typed(start, moving), type: moving },
    { sql: typed(scaled, step.type), type: step.type },
    timeZone,
  );
  return share([`(${shortest})`], (size) => {
    const span = `(epoch_us(${typed(stop, moving)}) - epoch_us(${typed(start, moving)}))`;
    const candidates = `list_transform(range(${ifElse(`${size} = 0`, "1", `${span} // ${size} + 2`)}), lambda place: ${element})`;
    const within = `list_filter(${candidates}, lambda item: ${ifElse(`${size} > 0`, `item <= ${stop}`, `item >= ${stop}`)})`;
    const isTooShort = type.kind === "date" ? `abs(${size}) < ${MICROS_PER_DAY} OR ` : "";
    return unlessNull(
      [start, stop, step.sql],
      ifElse(`${isTooShort}${span} <> 0 AND sign(${span}) <> sign(${size})`, badSequence(start, stop), within),
    );
  });
}

export const ACCESS: Family = {
  getitem: {
    ...lookup(
      "An array's element, counted from 0, or a map's value.",
      { col: oneOf(ARRAY, MAP), key: ANY },
      (list, index) =>
        ifElse(
          `${list} IS NOT NULL AND (${index} < 0 OR ${index} >= len(${list}))`,
          outOfBounds("INVALID_ARRAY_INDEX", list, index, "get"),
          `list_extract(${list}, ${index} + 1)`,
        ),
    ),
    hidden: true,
    display: ({ col, key }) => `${col}[${key}]`,
  },
  get: lookup(
    "An array's element, counted from 0, or null if there is none.",
    { col: ARRAY, key: ANY },
    (list, index) => ifElse(`${index} >= 0`, `list_extract(${list}, ${index} + 1)`),
  ),
  element_at: lookup(
    "An array's element, counted from 1 or from the end, or a map's value. Fails past an array's end.",
    { col: oneOf(ARRAY, MAP), key: plain(ANY) },
    (list, index) =>
      fromOne(list, index, outOfBounds("INVALID_ARRAY_INDEX_IN_ELEMENT_AT", list, index, "try_element_at")),
  ),
  try_element_at: lookup(
    "Like `element_at`, but null past an array's end.",
    { col: oneOf(ARRAY, MAP), key: ANY },
    (list, index) => fromOne(list, index, "NULL"),
  ),
  named_struct: scalar({
    doc: "A struct from names and values in turn.",
    params: { cols: rest(ANY, 0) },
    returns: ({ cols }, site) => {
      if (cols.length % 2 === 1)
        site.fail("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "The `named_struct` requires an even number of parameters.");
      const [names, values] = alternate(cols);
      const nameAt = (index: number): string =>
        constantString(names[index]) ??
        site.mismatch("CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING", "Each field's name must be a constant STRING.");
      return structOf(values.map(({ type, nullable }, index) => field(nameAt(index), type, nullable)));
    },
    nulls: "never",
    sql: ({ cols }) => struct(alternate(cols)[1]),
  }),
  sequence: scalar({
    doc: "The integers, dates or timestamps from `start` to `stop`, both included.",
    params: { start: ANY, stop: ANY, step: optional(ANY) },
    coerce: ({ start, stop, step }, site) => {
      const isTime = isDatetime(start.type) || isDatetime(stop.type);
      const type = commonType(isTime ? [start, stop] : [start, stop, step], site, "SEQUENCE_WRONG_INPUT_TYPES");
      if (isTime ? step !== undefined && !isInterval(step.type) : !isIntegral(type)) {
        site.mismatch(
          "SEQUENCE_WRONG_INPUT_TYPES",
          "`sequence` takes integers, or dates or timestamps with an interval.",
        );
      }
      return { start: type, stop: type, step: isTime ? undefined : type };
    },
    returns: ({ start }) => arrayOf(start.type, false),
    sql: ({ start, stop, step }, { args, timeZone }) => {
      const direction = ifElse(`${start} <= ${stop}`, "1", "-1");
      if (isIntegral(args.start.type))
        return step === undefined
          ? `generate_series(${start}, ${stop}, ${direction})`
          : integerSequence(start, stop, step);
      const stride = { sql: step ?? `(${direction} * ${MICROS_PER_DAY})`, type: args.step?.type ?? DAY_TIME_INTERVAL };
      return timeSequence(start, stop, args.start.type, stride, timeZone);
    },
  }),
};

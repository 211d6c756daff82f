// SQL that carries a value between its form in a Parquet file and its form in the engine.
import { isFloating, isIntegral, isTimestamp, typeName, type DataType, type Field } from "../../sql/types/data-type.ts";
import { duckField, duckType } from "../../sql/types/duck-type.ts";

const INTEGRAL_DIGITS: Readonly<Partial<Record<DataType["kind"], number>>> = {
  byte: 3,
  short: 5,
  integer: 10,
  long: 19,
};

export class TypeMismatch extends Error {}

export function sqlName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** Spark finds columns and fields by name in any letter case, and prefers the exact one. */
export function findByName(fields: readonly Pick<Field, "name">[], name: string): number {
  const exact = fields.findIndex((one) => one.name === name);
  return exact >= 0 ? exact : fields.findIndex((one) => one.name.toLowerCase() === name.toLowerCase());
}

/** Reads `sql`, which a file holds as `held`, as `wanted`. Only conversions that lose nothing are made. */
export function fromFile(sql: string, held: DataType | undefined, wanted: DataType, depth = 0): string {
  const item = `x${depth}`;
  if (held === undefined || held.kind === "null") return `CAST(NULL AS ${duckType(wanted)})`;
  if (held.kind === "array" && wanted.kind === "array") {
    return eachElement(sql, item, fromFile(item, held.element, wanted.element, depth + 1));
  }
  if (held.kind === "map" && wanted.kind === "map") {
    const key = fromFile(`${item}.key`, held.key, wanted.key, depth + 1);
    return eachEntry(sql, item, key, fromFile(`${item}.value`, held.value, wanted.value, depth + 1));
  }
  if (held.kind === "struct" && wanted.kind === "struct") {
    const members = wanted.fields.map(({ name, type }, index) => {
      const place = findByName(held.fields, name);
      const value = fromFile(`struct_extract_at(${sql}, ${place + 1})`, held.fields[place]?.type, type, depth);
      return `${duckField(index)} := ${value}`;
    });
    return packStruct(sql, members);
  }
  if (!widens(held, wanted)) throw new TypeMismatch(`Expected ${typeName(wanted)}, but it holds ${typeName(held)}.`);
  if (held.kind === "timestamp") return `make_timestamp(epoch_us(${sql}))`;
  if (held.kind === "binary" && wanted.kind === "string") return `decode(${sql})`;
  if (held.kind === "string" && wanted.kind === "binary") return `encode(${sql})`;
  return `CAST(${sql} AS ${duckType(wanted)})`;
}

function widens(held: DataType, wanted: DataType): boolean {
  const digits = held.kind === "decimal" ? held.precision - held.scale : INTEGRAL_DIGITS[held.kind];
  if (wanted.kind === "decimal") {
    const keepsFraction = held.kind !== "decimal" || held.scale <= wanted.scale;
    return digits !== undefined && digits <= wanted.precision - wanted.scale && keepsFraction;
  }
  if (isIntegral(held) && isIntegral(wanted)) return digits! <= INTEGRAL_DIGITS[wanted.kind]!;
  if (wanted.kind === "double") return isFloating(held) || (isIntegral(held) && held.kind !== "long");
  if (held.kind === "string" || held.kind === "binary") return wanted.kind === "string" || wanted.kind === "binary";
  if (isTimestamp(held)) return isTimestamp(wanted);
  return duckType(held) === duckType(wanted) || (held.kind === "date" && wanted.kind === "timestampNtz");
}

/** Gives struct fields their names, and marks timestamps as instants. */
export function toFile(sql: string, type: DataType, depth = 0): string {
  const item = `x${depth}`;
  switch (type.kind) {
    case "timestamp":
      return `make_timestamptz(epoch_us(${sql}))`;
    case "array":
      return eachElement(sql, item, toFile(item, type.element, depth + 1));
    case "map":
      return eachEntry(
        sql,
        item,
        toFile(`${item}.key`, type.key, depth + 1),
        toFile(`${item}.value`, type.value, depth + 1),
      );
    case "struct": {
      const members = type.fields.map((member, index) => {
        return `${sqlName(member.name)} := ${toFile(`struct_extract_at(${sql}, ${index + 1})`, member.type, depth)}`;
      });
      return packStruct(sql, members);
    }
    default:
      return sql;
  }
}

function eachElement(list: string, item: string, element: string): string {
  return element === item ? list : `list_transform(${list}, lambda ${item}: ${element})`;
}

function eachEntry(map: string, item: string, key: string, value: string): string {
  return `map_from_entries(${eachElement(`map_entries(${map})`, item, `struct_pack(key := ${key}, value := ${value})`)})`;
}

function packStruct(struct: string, members: readonly string[]): string {
  return `CASE WHEN ${struct} IS NOT NULL THEN struct_pack(${members.join(", ")}) END`;
}

import { illegalArgument } from "../errors.ts";
import { parseSchema } from "../sql/parse/parse.ts";
import { quoteIfNeeded, schemaTypeName, sqlTypeName, structOf, typeName } from "../sql/types/data-type.ts";
import type { DataType, Schema } from "../sql/types/data-type.ts";

export interface StructField {
  readonly name: string;
  /** As in `dtypes()`, such as "bigint" or "array<string>". */
  readonly dataType: string;
  readonly nullable: boolean;
}

/** A DDL string such as "id INT, name STRING", or what `df.schema()` gave. */
export type SchemaLike = string | StructType;

/** A DataFrame's schema. It can be given wherever a DDL string can. */
export class StructType {
  readonly fields: readonly StructField[];
  readonly #schema: Schema;

  constructor(schema: Schema) {
    this.#schema = schema;
    this.fields = schema.map(({ name, type, nullable }) => ({ name, dataType: typeName(type), nullable }));
  }

  static fromDDL(ddl: string): StructType {
    return new StructType(parseSchema(ddl));
  }

  /** The engine's own form of a schema. */
  static read(schema: SchemaLike): Schema {
    if (typeof schema === "string") return parseSchema(schema);
    if (schema instanceof StructType) return schema.#schema;
    throw illegalArgument('A schema is a DDL string, such as "id INT, name STRING", or an awaited df.schema().');
  }

  get names(): string[] {
    return this.fieldNames();
  }

  fieldNames(): string[] {
    return this.fields.map(({ name }) => name);
  }

  /** Such as "struct<id:bigint,name:string>". */
  simpleString(): string {
    return typeName(structOf(this.#schema));
  }

  /** Such as "id BIGINT NOT NULL,name STRING". */
  toDDL(): string {
    return this.#schema
      .map(({ name, type, nullable }) => `${quoteIfNeeded(name)} ${sqlTypeName(type)}${nullable ? "" : " NOT NULL"}`)
      .join(",");
  }

  /** What `printSchema` prints, down to `maxDepth` levels. */
  treeString(maxDepth = Infinity): string {
    return `${["root", ...treeLines(structOf(this.#schema), " |", maxDepth > 0 ? maxDepth : Infinity)].join("\n")}\n`;
  }
}

function treeLines(type: DataType, prefix: string, depth: number): string[] {
  const branch = (name: string, inner: DataType, note: string): string[] => [
    `${prefix}-- ${name}: ${schemaTypeName(inner)}${note}`,
    ...treeLines(inner, `${prefix}    |`, depth - 1),
  ];
  if (depth < 1) return [];
  switch (type.kind) {
    case "struct":
      return type.fields.flatMap((member) => branch(member.name, member.type, ` (nullable = ${member.nullable})`));
    case "array":
      return branch("element", type.element, ` (containsNull = ${type.containsNull})`);
    case "map":
      return [
        ...branch("key", type.key, ""),
        ...branch("value", type.value, ` (valueContainsNull = ${type.valueContainsNull})`),
      ];
    default:
      return [];
  }
}

import { murmur3Sql, xxhash64Sql } from "../../codegen/hash.ts";
import { routine } from "../../codegen/routine.ts";
import { ifElse } from "../../codegen/sql-text.ts";
import { BINARY, type DataType, INTEGER, LONG, STRING, containsType } from "../../types/data-type.ts";
import { type Family, type ScalarFunction, scalar } from "../definition.ts";
import { ANY, rest } from "../parameters.ts";

function rowHash(returns: DataType, toSql: typeof murmur3Sql, doc: string): ScalarFunction {
  return scalar({
    doc,
    params: { cols: rest(ANY) },
    returns: ({ cols }, site) =>
      cols.some(({ type }) => containsType(type, ({ kind }) => kind === "map"))
        ? site.mismatch(
            "HASH_MAP_TYPE",
            `The input to \`${site.name}\` cannot hold a MAP, since equal maps may hash differently.`,
          )
        : returns,
    nulls: "never",
    sql: ({ cols }, { args }) => toSql(args.cols.map(({ type }, index) => ({ type, sql: cols[index] ?? "NULL" }))),
  });
}

export const HASHES: Family = {
  hash: rowHash(INTEGER, murmur3Sql, "The 32-bit Murmur3 hash of the arguments, which `repartition` also uses."),
  xxhash64: rowHash(LONG, xxhash64Sql, "The 64-bit xxHash of the arguments."),
  md5: scalar({
    doc: "The MD5 digest, in hexadecimal.",
    params: { col: BINARY },
    returns: STRING,
    sql: ({ col }) => `md5(${col})`,
  }),
  sha1: scalar({
    doc: "The SHA-1 digest, in hexadecimal.",
    aliases: ["sha"],
    params: { col: BINARY },
    returns: STRING,
    sql: ({ col }) => `sha1(${col})`,
  }),
  sha2: scalar({
    doc: "The SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal. 0 means 256.",
    params: { col: BINARY, numBits: INTEGER },
    returns: STRING,
    nulls: "partial",
    sql: ({ col, numBits }) => ifElse(`${numBits} IN (0, 256)`, `sha256(${col})`, routine("sha2", col, numBits)),
  }),
  crc32: scalar({
    doc: "The CRC-32 checksum.",
    params: { col: BINARY },
    returns: LONG,
    sql: ({ col }) => routine("crc32", col),
  }),
};

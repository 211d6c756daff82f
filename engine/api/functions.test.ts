import { expect, test } from "vitest";
import { sessionsForFile } from "../testing/session.ts";
import { F, Window } from "./index.ts";

const open = sessionsForFile({ "spark.master": "local[1]" });

async function trips() {
  const { spark } = await open({ "spark.sql.shuffle.partitions": "1" });
  const rows = "(1, 'a b', 10, array(1, 2)), (2, 'a', NULL, array()), (3, 'a', 5, array(3))";
  return spark.sql(`SELECT * FROM VALUES ${rows} AS t(id, zone, fare, stops)`);
}

async function valuesOf(column) {
  const rows = await (await trips()).select("id", column.alias("value")).orderBy("id").collect();
  return rows.map(({ value }) => value);
}

test("a string names a column, except where PySpark takes a constant", async () => {
  expect(await valuesOf(F.concat_ws("id", "zone", "id"))).toEqual(["a bid1", "aid2", "aid3"]);
  expect(await valuesOf(F.regexp_replace("zone", " ", "zone"))).toEqual(["azoneb", "a", "a"]);
  expect(await valuesOf(F.col("zone").equalTo("a"))).toEqual([false, true, true]);
  expect(await valuesOf(F.trim("zone", F.lit("a")))).toEqual([" b", "", ""]);
});

test("one array stands for repeated arguments", async () => {
  expect(await valuesOf(F.coalesce(["fare", "id"]))).toEqual([10, 2, 5]);
  expect(await valuesOf(F.col("id").isin([1, 3]))).toEqual([true, false, true]);
});

test("a trailing object gives keyword arguments, or a format's options", async () => {
  expect(await valuesOf(F.lag("id", { default: 0 }).over(Window.orderBy("id")))).toEqual([0, 1, 2]);
  expect(await valuesOf(F.last("fare", { ignorenulls: true }).over(Window.orderBy("id")))).toEqual([10, 10, 5]);
  const json = F.to_json(F.struct("fare"), { ignoreNullFields: false });
  expect(await valuesOf(json)).toEqual(['{"fare":10}', '{"fare":null}', '{"fare":5}']);
  expect(() => F.round("fare", { places: 1 })).toThrow('F.round has no option "places"');
});

test("an arrow function is a lambda, and can read the row", async () => {
  expect(await valuesOf(F.transform("stops", (x, i) => x.multiply(F.col("id")).plus(i)))).toEqual([[1, 3], [], [9]]);
  expect(await valuesOf(F.aggregate("stops", F.lit(0), (sum, x) => sum.plus(x)))).toEqual([3, 0, 3]);
});

test("when and otherwise build a CASE, in that order only", async () => {
  const size = F.when(F.col("fare").gt(5), "big").when(F.col("fare").isNull(), null).otherwise("small");
  expect(await valuesOf(size)).toEqual(["big", null, "small"]);
  expect(() => size.otherwise("again")).toThrow("otherwise() can only follow when()");
});

test("a frame's bounds count from the current row", async () => {
  const ahead = Window.orderBy(F.desc("id")).rowsBetween(1, Window.unboundedFollowing);
  expect(await valuesOf(F.sum("id").over(ahead))).toEqual([null, 1, 3]);
});

test("a constant gets the narrowest of Spark's usual types", async () => {
  const constants = [1, 2 ** 40, 1.5, 1n, 10n ** 20n, "a", true, null, new Date(0), [1, 2], new Map([["k", 1]])];
  const types = await (await trips()).select(constants.map((value) => F.lit(value))).dtypes();
  expect(types.map(([, type]) => type).join(" ")).toBe(
    "int bigint double bigint decimal(21,0) string boolean void timestamp array<int> map<string,int>",
  );
  expect(() => F.lit(undefined)).toThrow("use null");
});

test("a JavaScript operator on a column fails with the method to use", () => {
  const fare = F.col("fare");
  expect(() => fare > 1).toThrow("a.gt(b)");
  expect(() => fare + 1).toThrow("a.plus(b)");
  expect(String(fare)).toMatch(/^Column<.*fare'>$/);
});

test("show() writes nulls, bytes and nested values as Spark does", async () => {
  const value = F.struct(F.col("fare"), F.lit(Uint8Array.of(1, 171)));
  expect(await valuesOf(F.call_function("to_pretty_string", value))).toEqual([
    "{10, [01 AB]}",
    "{NULL, [01 AB]}",
    "{5, [01 AB]}",
  ]);
});

test("random values stay the same when a DataFrame is computed again", async () => {
  const { spark } = await open();
  const df = spark
    .range(0, 40, 1, 2)
    .select(F.uuid().alias("key"), F.shuffle(F.sequence(1, 20)).alias("order"), F.uniform(5, 8).alias("n"));
  const rows = await df.collect();
  expect(await df.select("*").collect()).toEqual(rows);
  expect(new Set(rows.map(({ key }) => key)).size).toBe(40);
  expect(new Set(rows.map(({ order }) => order.join())).size).toBe(40);
  expect(new Set(rows.map(({ n }) => n))).toEqual(new Set([5, 6, 7]));
  for (const { key } of rows) expect(key).toMatch(/^\w{8}-\w{4}-4\w{3}-[89ab]\w{3}-\w{12}$/);
});

test("grouping_id marks the rows that a cube adds", async () => {
  const cube = (await trips()).cube("zone").agg(F.grouping_id(), F.count("*"));
  expect(await cube.filter("zone IS NULL").collect()).toEqual([{ zone: null, "grouping_id()": 1, "count(1)": 3 }]);
});

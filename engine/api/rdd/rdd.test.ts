import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { contextForFile } from "../../testing/context.ts";
import { printed, Probe, recorded, tempFolder } from "../../testing/recorded.ts";
import { StorageLevel } from "../storage-level.ts";
import { hadoopSplits } from "./sources.ts";

const sc = contextForFile();
const probe = new Probe(sc);
const byValue = (a, b) => a - b;
const upTo = (count) => Array.from({ length: count }, (_, index) => index);
const sorted = async (rdd) =>
  (await rdd.collect())
    .map((each) => JSON.stringify(each))
    .sort((a, b) => Number(a > b) - Number(a < b))
    .map((each) => JSON.parse(each));

describe("sources", () => {
  test("parallelize and range cut slices as Spark's JVM side does", async () => {
    const { observed } = recorded("partitions-contents");
    expect(await sc.parallelize(upTo(10), 4).glom().collect()).toEqual(observed["sc.parallelize(range(10), 4)"]);
    expect(await sc.parallelize([1, 2], { numSlices: 4 }).glom().collect()).toEqual(
      observed["sc.parallelize([1, 2], 4)"],
    );
    expect(await sc.range(10, 0, -3, 3).glom().collect()).toEqual(observed["spark.range(10, 0, -3, 3)"]);
    expect(await sc.range(3).collect()).toEqual([0, 1, 2]);
    expect(await sc.emptyRDD().collect()).toEqual([]);
  });

  test("values of every kind survive the trip", async () => {
    const values = [
      -0,
      NaN,
      2 ** 53,
      7n,
      "é🙂\ud800",
      null,
      undefined,
      [1, 2],
      { a: [new Date(5)] },
      new Map([[1, new Set([2])]]),
      Buffer.from("ab"),
    ];
    expect(await sc.parallelize(values, 3).repartition(1).collect()).toEqual(values);
  });

  test("class instances keep their class across a shuffle and a serialized cache", async () => {
    class Point {
      constructor(readonly x) {}
      double() {
        return this.x * 2;
      }
    }
    const points = sc
      .range(0, 4, 1, 2)
      .map((x) => new Point(x))
      .repartition(2)
      .persist(StorageLevel.DISK_ONLY);
    expect(await points.map((point) => point.double()).sum()).toBe(12);
    expect(await points.first()).toBeInstanceOf(Point);
  });

  test("textFile has Hadoop's number of splits", () => {
    const { observed } = recorded("partitions-text-files");
    for (const size of [1000, 10000000, 300000000]) {
      for (const [least, count] of Object.entries(observed[`textFile ${size} bytes by minPartitions`])) {
        expect(hadoopSplits([{ path: "a", size, modified: 0 }], Number(least) || 2)).toHaveLength(count as number);
      }
    }
  });

  test("no split size loses or repeats a line", async () => {
    const file = join(tempFolder(), "lines.txt");
    const text = fc
      .array(fc.constantFrom("a", "é", "🙂", "\n", "\r", "\r\n"), { maxLength: 20 })
      .map((parts) => parts.join(""));
    const property = fc.asyncProperty(text, fc.integer({ min: 1, max: 25 }), async (content, splits) => {
      writeFileSync(file, `\uFEFFx${content}`);
      const lines = `x${content}`.split(/\r\n|\r|\n/);
      expect(await sc.textFile(file, splits).collect()).toEqual(lines.at(-1) === "" ? lines.slice(0, -1) : lines);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test("files are written, and read back as folders, gzip and whole texts", async () => {
    const folder = tempFolder();
    await sc.parallelize(["a", "b", "c"], 2).saveAsTextFile(join(folder, "out"));
    expect(readdirSync(join(folder, "out"))).toEqual(["_SUCCESS", "part-00000", "part-00001"]);
    await expect(sc.range(1).saveAsTextFile(join(folder, "out"))).rejects.toMatchObject({
      errorClass: "PATH_ALREADY_EXISTS",
    });
    writeFileSync(join(folder, "z.gz"), gzipSync("d\ne\n"));
    expect(await sc.textFile(`${folder}/out,${folder}/z.gz`).collect()).toEqual(["a", "b", "c", "d", "e"]);
    expect(await sc.wholeTextFiles(join(folder, "out")).values().collect()).toEqual(["a\n", "b\nc\n"]);
    await expect(sc.textFile(join(folder, "nothing")).cache().count()).rejects.toMatchObject({
      errorClass: "PATH_NOT_FOUND",
    });
  });
});

describe("transformations", () => {
  const numbers = sc.range(0, 6, 1, 3);
  const left = sc.parallelize(
    [
      ["a", 1],
      ["b", 2],
      ["a", 3],
    ],
    2,
  );
  const right = sc.parallelize(
    [
      ["a", "x"],
      ["c", "y"],
    ],
    3,
  );

  test("the map family takes plain, async and generator functions", async () => {
    expect(
      await numbers
        .map(async (n) => n * 2)
        .filter(async (n) => n > 6)
        .collect(),
    ).toEqual([8, 10]);
    expect(
      await numbers
        .flatMap(function* (n) {
          if (n < 2) yield* [n, n];
        })
        .collect(),
    ).toEqual([0, 0, 1, 1]);
    expect(await numbers.mapPartitions(async (rows) => [[...rows].length]).collect()).toEqual([2, 2, 2]);
    const indexed = numbers.mapPartitionsWithIndex(async function* (index, rows) {
      for (const n of rows) yield index * 10 + n;
    });
    expect(await indexed.collect()).toEqual([0, 1, 12, 13, 24, 25]);
    expect(
      await left
        .flatMapValues((n) => upTo(n - 1))
        .mapValues(async (n) => n + 1)
        .collect(),
    ).toEqual([
      ["b", 1],
      ["a", 1],
      ["a", 2],
    ]);
  });

  test("take stops an endless partition", async () => {
    expect(
      await sc
        .range(0, 1, 1, 1)
        .flatMap(function* () {
          for (let n = 0; ; n++) yield n;
        })
        .take(3),
    ).toEqual([0, 1, 2]);
  });

  test("pairs are combined by key", async () => {
    const sums = [
      ["a", 4],
      ["b", 2],
    ];
    expect(await sorted(left.reduceByKey(async (a, b) => a + b))).toEqual(sums);
    expect(await sorted(left.foldByKey(0, (a, b) => a + b, 5))).toEqual(sums);
    expect(
      await sorted(
        left.combineByKey(
          (n) => n,
          (a, n) => a + n,
          (a, b) => a + b,
        ),
      ),
    ).toEqual(sums);
    const lists = [
      ["a", [1, 3]],
      ["b", [2]],
    ];
    expect(await sorted(left.groupByKey())).toEqual(lists);
    expect(
      await sorted(
        left.aggregateByKey(
          [],
          (list, n) => (list.push(n), list),
          (a, b) => a.concat(b),
        ),
      ),
    ).toEqual(lists);
    expect(await sorted(numbers.groupBy((n) => n % 2))).toEqual([
      [0, [0, 2, 4]],
      [1, [1, 3, 5]],
    ]);
  });

  test("keys compare by value", async () => {
    const keys = [
      [1, "a"],
      [1, "a"],
      { x: 1, y: 2 },
      { y: 2, x: 1 },
      "1",
      1,
      [["1"]],
      [[1]],
      new Date(1),
      new Date(1),
      NaN,
      NaN,
      0,
      -0,
    ];
    const counts = await sc
      .parallelize(keys, 4)
      .map((key) => [key, 1])
      .reduceByKey((a, b) => a + b, 3)
      .values()
      .collect();
    expect(counts.sort(byValue)).toEqual([1, 1, 1, 1, 2, 2, 2, 2, 2]);
  });

  test("joins give null for a missing side", async () => {
    const matched = [
      ["a", [1, "x"]],
      ["a", [3, "x"]],
    ];
    expect(await sorted(left.join(right))).toEqual(matched);
    expect(await sorted(left.leftOuterJoin(right))).toEqual([...matched, ["b", [2, null]]]);
    expect(await sorted(left.rightOuterJoin(right))).toEqual([...matched, ["c", [null, "y"]]]);
    expect(await sorted(left.fullOuterJoin(right))).toEqual([...matched, ["b", [2, null]], ["c", [null, "y"]]]);
    expect(await sorted(left.cogroup(right))).toEqual([
      ["a", [[1, 3], ["x"]]],
      ["b", [[2], []]],
      ["c", [[], ["y"]]],
    ]);
    expect(await left.groupWith(right, left).lookup("b")).toEqual([[[2], [], [2]]]);
    expect(await left.subtractByKey(right).collect()).toEqual([["b", 2]]);
  });

  test("RDDs with equal partitioners join without another shuffle", async () => {
    const [a, b] = [left.partitionBy(4), right.partitionBy(4).mapValues((text) => text)];
    await probe.jobs();
    await a
      .join(b)
      .reduceByKey((first) => first)
      .count();
    expect((await probe.jobs())[0].map((stage) => stage.numTasks)).toEqual([2, 3, 4]);
    expect(await a.union(b).getNumPartitions()).toBe(4);
    await a.lookup("a");
    expect((await probe.jobs())[0].at(-1).numTasks).toBe(1);
  });

  test("hash and custom partitioners place keys as Spark does", async () => {
    const pairs = sc.range(-3, 4, 1, 2).map((n) => [n, n]);
    expect(await pairs.partitionBy(3).keys().glom().collect()).toEqual([
      [-3, 0, 3],
      [-2, 1],
      [-1, 2],
    ]);
    const bySign = [
      [0, 1, 2, 3],
      [-3, -2, -1],
    ];
    expect(
      await pairs
        .partitionBy(2, (key) => Number(key < 0))
        .keys()
        .glom()
        .collect(),
    ).toEqual(bySign);
    expect(
      await pairs
        .partitionBy({ numPartitions: 2, getPartition: (key) => Number(key < 0) })
        .keys()
        .glom()
        .collect(),
    ).toEqual(bySign);
    const descending = pairs.repartitionAndSortWithinPartitions(2, (key) => Number(key < 0), false);
    expect(await descending.keys().glom().collect()).toEqual(bySign.map((keys) => keys.toReversed()));
  });

  test("sorts order every kind of key", async () => {
    expect(
      await sc
        .parallelize([3, NaN, -1, null, 2n, 10], 3)
        .sortBy((n) => n)
        .collect(),
    ).toEqual([null, -1, 2n, 3, 10, NaN]);
    expect(await left.sortByKey({ ascending: false }).keys().collect()).toEqual(["b", "a", "a"]);
    expect(
      await left
        .sortBy(([key, n]) => [key, -n], true, 2)
        .values()
        .collect(),
    ).toEqual([3, 1, 2]);
    expect(
      await numbers
        .keyBy((n) => n)
        .sortByKey(true, 2, (key) => -key)
        .values()
        .collect(),
    ).toEqual([5, 4, 3, 2, 1, 0]);
    await expect(
      sc
        .parallelize([{}, {}])
        .sortBy((each) => each)
        .collect(),
    ).rejects.toThrow("Cannot order {} and {}");
  });

  test("set operations and products", async () => {
    const [a, b] = [sc.parallelize([1, 1, 2, 3], 2), sc.parallelize([2, 2, 4], 2)];
    expect(await sc.union([a, b]).collect()).toEqual([1, 1, 2, 3, 2, 2, 4]);
    expect(await sorted(a.distinct())).toEqual([1, 2, 3]);
    expect(await a.intersection(b).collect()).toEqual([2]);
    expect(await sorted(a.subtract(b))).toEqual([1, 1, 3]);
    expect(
      await a
        .cartesian(b)
        .map(([x, y]) => x * y)
        .sum(),
    ).toBe(56);
    expect(await a.zip(a.map((n) => -n)).collect()).toEqual([
      [1, -1],
      [1, -1],
      [2, -2],
      [3, -3],
    ]);
    await expect(a.zip(b).count()).rejects.toThrow("same number of elements");
  });

  test("numbering and repartitioning", async () => {
    expect(
      await numbers
        .filter((n) => n > 0)
        .zipWithIndex()
        .values()
        .collect(),
    ).toEqual([0, 1, 2, 3, 4]);
    expect(await numbers.zipWithUniqueId().values().collect()).toEqual([0, 3, 1, 4, 2, 5]);
    expect(await numbers.coalesce(2).glom().collect()).toEqual([
      [0, 1],
      [2, 3, 4, 5],
    ]);
    expect(await numbers.coalesce(9).getNumPartitions()).toBe(3);
    expect(
      await sc
        .range(0, 400, 1, 2)
        .repartition(4)
        .glom()
        .map((rows) => rows.length)
        .collect(),
    ).toEqual([100, 100, 100, 100]);
  });

  test("samples are seeded and of the right size", async () => {
    const many = sc.range(0, 20000, 1, 4);
    expect(await many.sample(false, 0.1, 7).collect()).toEqual(await many.sample(false, 0.1, { seed: 7 }).collect());
    expect((await many.sample(false, 0.1, 7).count()) / 2000).toBeCloseTo(1, 1);
    expect((await many.sample(true, 2, 7).count()) / 40000).toBeCloseTo(1, 1);
    const byKey = await many
      .keyBy((n) => n % 2)
      .sampleByKey(false, { 0: 0, 1: 1 })
      .countByKey();
    expect([...byKey]).toEqual([[1, 10000]]);
    const [most, rest] = many.randomSplit([3, 1], 1);
    expect([await most.union(rest).count(), await most.intersection(rest).count()]).toEqual([20000, 0]);
    expect(new Set(await many.takeSample(false, 500, 1)).size).toBe(500);
    expect((await numbers.takeSample(false, 9)).sort(byValue)).toEqual(upTo(6));
    expect(new Set(await numbers.takeSample(true, 200, 1)).size).toBe(6);
  });

  test("a lineage of 2,000 steps runs", async () => {
    let rdd = numbers;
    for (let step = 0; step < 2000; step++) rdd = rdd.map((n) => n + 1);
    expect(await rdd.first()).toBe(2000);
  });

  test("toDebugString indents at each shuffle", async () => {
    const text = await sc
      .range(0, 4, 1, 2)
      .keyBy((n) => n)
      .join(sc.parallelize([[1, 1]], 3))
      .toDebugString();
    expect(text.replace(/\[\d+]/g, "").split("\n")).toEqual([
      "(3) CoGroupedRDD at join []",
      " +-(2) MapPartitionsRDD at keyBy []",
      " |  |  ParallelCollectionRDD at range []",
      " +-(3) ParallelCollectionRDD at parallelize []",
    ]);
  });
});

describe("actions", () => {
  const numbers = sc.parallelize([4, 1, 3, 2, 5], 7);

  test("reductions", async () => {
    const add = (a, b) => a + b;
    expect([await numbers.reduce(add), await numbers.sum(), await numbers.fold(1, add)]).toEqual([15, 15, 23]);
    expect([await numbers.treeReduce(add), await numbers.treeAggregate(0, add, add, 3)]).toEqual([15, 15]);
    expect(
      await numbers.aggregate(
        [],
        (list, n) => (list.push(n), list),
        (a, b) => a.concat(b),
      ),
    ).toEqual([4, 1, 3, 2, 5]);
    expect(await sc.parallelize([2n ** 60n, 1]).sum()).toBe(2n ** 60n + 1n);
    await expect(sc.parallelize([]).reduce(add)).rejects.toThrow("Cannot reduce() an empty RDD");
  });

  test("orders and statistics", async () => {
    expect([await numbers.max(), await numbers.min(), await numbers.max((n) => -n)]).toEqual([5, 1, 1]);
    expect([await numbers.top(2), await numbers.takeOrdered(2, { key: (n) => n % 4 })]).toEqual([
      [5, 4],
      [4, 1],
    ]);
    expect([await numbers.mean(), await numbers.variance(), await numbers.sampleVariance()]).toEqual([3, 2, 2.5]);
    expect(await numbers.histogram(2)).toEqual([
      [1, 3, 5],
      [2, 3],
    ]);
    expect(await numbers.histogram([2, 4])).toEqual([[2, 4], [3]]);
    expect(await numbers.map((n) => [n % 2]).countByValue()).toEqual(
      new Map([
        [[0], 2],
        [[1], 3],
      ]),
    );
    expect(await numbers.keyBy((n) => n % 2).collectAsMap()).toEqual(
      new Map([
        [0, 2],
        [1, 5],
      ]),
    );
    const seen = [];
    for await (const n of numbers.toLocalIterator()) seen.push(n);
    expect(seen).toEqual([4, 1, 3, 2, 5]);
  });

  test("take widens its search as Spark does", async () => {
    const { observed } = recorded("jobs-take");
    const rdd = sc.range(0, 320, 1, 32);
    const rounds = async (action) => (
      await probe.jobs(),
      await action(),
      (await probe.jobs()).map((job) => job.at(-1).numTasks)
    );
    expect(await rounds(() => rdd.take(1))).toEqual(observed["rdd.take(1)"]);
    expect(await rounds(() => rdd.filter((x) => x === 319).take(1))).toEqual(
      observed["rdd.filter(lambda x: x == 319).take(1)"],
    );
    // PySpark's RDDs estimate in their own way. The JVM's search is the one that its DataFrames show.
    expect(await rounds(() => rdd.take(25))).toEqual(observed["df.take(25)"]);
    expect(await rounds(() => rdd.take(100))).toEqual(observed["df.take(100)"]);
  });

  test("foreach runs on executors, and what it prints comes back", async () => {
    const { calls, tick } = probe.counted();
    await numbers.foreach(async (n) => tick(n));
    await numbers.foreachPartition(tick);
    expect(calls.value).toBe(5 + 7);
    expect((await printed(() => sc.range(1).foreach((n) => console.log("row", n)))).stdout).toBe("row 0\n");
  });
});

describe("functions and shared variables", () => {
  test("variables are read at the first action, and each task gets its own copy", async () => {
    const seen = [0];
    const rdd = sc.range(0, 4, 1, 4).map((n) => seen.push(n));
    seen.push(0);
    const first = rdd.collect();
    seen.push(0);
    expect([await first, await rdd.collect()]).toEqual([
      [3, 3, 3, 3],
      [3, 3, 3, 3],
    ]);
  });

  test("an RDD inside a function is refused by name", async () => {
    const inner = sc.range(2);
    await expect(
      sc
        .range(2)
        .map(() => inner.count())
        .collect(),
    ).rejects.toThrow(/inner[^]*only on the driver/);
  });

  test("a broadcast is one block on each executor", async () => {
    const names = sc.broadcast(new Map([[1, "one"]]));
    const rdd = sc.range(0, 8, 1, 8).map((n) => names.value.get(n) ?? "");
    const holders = () => sc.cluster.executors.directory.holders({ kind: "broadcast", broadcastId: names.id });
    expect((await rdd.collect()).join("")).toBe("one");
    expect(holders().sort()).toEqual(["0", "1"]);
    names.unpersist();
    await sc.status.jobs();
    expect(holders()).toEqual([]);
    expect(await rdd.count()).toBe(8);
    names.destroy();
    await expect(
      sc
        .range(1)
        .map(() => names.value)
        .count(),
    ).rejects.toThrow("after it was destroyed");
    await expect(rdd.count()).rejects.toThrow("after it was destroyed");
  });

  test("accumulators of any type add up, and cannot be read in tasks", async () => {
    const seen = sc.accumulator([9], { zero: () => [], addInPlace: (a, b) => a.concat(b) });
    await sc.range(3).foreach((n) => seen.add([n]));
    expect(seen.value.sort(byValue)).toEqual([0, 1, 2, 9]);
    await expect(
      sc
        .range(1)
        .map(() => seen.value)
        .count(),
    ).rejects.toThrow("cannot be accessed inside tasks");
  });

  test("bad arguments are named", async () => {
    expect(() => sc.range(4).repartition(0)).toThrow("number of partitions must be a whole number from 1");
    expect(() => sc.range(4).map(3)).toThrow("map needs a function");
    expect(() => sc.range(4).sortBy((n) => n, { descending: true })).toThrow('Unknown option "descending"');
    await expect(sc.range(4).groupByKey().count()).rejects.toThrow("needs [key, value] pairs, but an element is");
    await expect(
      sc
        .range(4)
        .flatMap((n) => n)
        .count(),
    ).rejects.toThrow("must return an array");
  });
});

test("keys that differ only in their class or hidden state stay apart", async () => {
  class Cat {
    name = "x";
  }
  class Dog {
    name = "x";
  }
  const keys = sc
    .range(0, 4, 1, 1)
    .flatMap((n) => [new Cat(), new Dog(), new URL(`file:///${n % 2}`), new Error(`${n % 2}`)]);
  expect(await keys.distinct().count()).toBe(6);
  const promised = sc.range(2).map((n) => [Promise.resolve(n), 1]);
  await expect(promised.countByKey()).rejects.toThrow("compared by value");
});

test("a comparison in place of a sort key, and a misspelt level, are refused", async () => {
  expect(() => sc.range(3).sortBy(byValue)).toThrow("not a comparison");
  await expect(sc.range(3).top(1, byValue)).rejects.toThrow("not a comparison");
  expect(() => sc.range(3).persist(StorageLevel.MEMORY_ONLY_SERIALIZED)).toThrow("Expected a level");
});

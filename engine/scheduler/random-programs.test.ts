// Random programs under random levels, memory sizes and executor kills, against plain arrays.
import fc from "fast-check";
import { expect, test } from "vitest";
import { SparkSession, StorageLevel } from "../api/index.ts";
import { blockName } from "../events/events.ts";
import { LEVELS } from "../events/level.ts";

const RUNS = Number(process.env.SPILLWAY_PROPERTY_RUNS ?? 14);
const SEED = Number(process.env.SPILLWAY_PROPERTY_SEED ?? 2027);

function grouped(pairs) {
  const groups = new Map();
  for (const [key, value] of pairs) (groups.get(key) ?? groups.set(key, []).get(key)).push(value);
  return groups;
}
const total = (values) => values.reduce((sum, value) => (sum + value) % 1009, 0);
const totals = (pairs) => [...grouped(pairs)].map(([key, values]) => [key, total(values)]);
const distinct = (pairs) => [...new Map(pairs.map((pair) => [String(pair), pair])).values()];
const rekey = ([key, value]) => [(key * 31 + value) % 6000, value];
const double = ([key, value]) =>
  key % 3 === 0
    ? [
        [key, value],
        [key + 1, value],
      ]
    : [[key, value]];

const frame = (rdd) => rdd.toDF("k long, v long");
const pairsOf = (df, level) =>
  df
    .toDF("k", "v")
    .persist(level)
    .rdd.map(({ k, v }) => [k, v % 1009]);

/** Each operation on RDDs of pairs, and on arrays of them. `n` is a number of partitions. */
const OPERATIONS = {
  map: [(a) => a.map(rekey), (a) => a.map(rekey)],
  filter: [(a) => a.filter(([, value]) => value % 4 > 0), (a) => a.filter(([, value]) => value % 4 > 0)],
  flatMap: [(a) => a.mapPartitions(async (rows) => [...rows].flatMap(double)), (a) => a.flatMap(double)],
  reduceByKey: [(a, _, n) => a.reduceByKey((x, y) => (x + y) % 1009, n), totals],
  groupByKey: [(a, _, n) => a.groupByKey(n).mapValues(total), totals],
  sortByKey: [(a, _, n) => a.sortByKey(true, n), (a) => a],
  repartition: [(a, _, n) => a.repartition(n), (a) => a],
  coalesce: [(a, _, n) => a.coalesce(n), (a) => a],
  distinct: [(a, _, n) => a.distinct(n), distinct],
  union: [(a, b) => a.union(b), (a, b) => [...a, ...b]],
  subtractByKey: [(a, b) => a.subtractByKey(b), (a, b) => ((keys) => a.filter(([key]) => !keys.has(key)))(grouped(b))],
  join: [
    (a, b, n) => a.leftOuterJoin(b.groupByKey(n).mapValues(total), n).mapValues(([x, y]) => (x + (y ?? 1)) % 1009),
    (a, b) => ((right) => a.map(([key, x]) => [key, (x + (right.get(key) ?? 1)) % 1009]))(new Map(totals(b))),
  ],
  "DataFrame aggregate": [
    (a, _, n, level) => pairsOf(frame(a).repartition(n, "k").groupBy("k").sum("v"), level),
    totals,
  ],
  "DataFrame sort": [(a, _, __, level) => pairsOf(frame(a).orderBy("v"), level), (a) => a],
  "DataFrame join": [
    (a, b, _, level) => pairsOf(frame(a).join(frame(b), "k", "left_semi"), level),
    (a, b) => ((keys) => a.filter(([key]) => keys.has(key)))(grouped(b)),
  ],
};

const step = fc.record({
  operation: fc.constantFrom(...Object.keys(OPERATIONS)),
  inputs: fc.tuple(fc.nat(2), fc.nat(5)),
  partitions: fc.integer({ min: 1, max: 5 }),
  level: fc.constantFrom(...Object.keys(LEVELS)),
  act: fc.boolean(),
  unpersist: fc.option(fc.nat(5), { freq: 2 }),
  killAfterEvents: fc.option(fc.nat(60), { freq: 2 }),
});

const program = fc.record({
  executors: fc.integer({ min: 2, max: 3 }),
  cores: fc.integer({ min: 1, max: 2 }),
  regionKiB: fc.constantFrom(200, 700, 1500, 4000),
  offHeap: fc.boolean(),
  rows: fc.integer({ min: 5000, max: 20_000 }),
  steps: fc.array(step, { minLength: 4, maxLength: 7 }),
});

const inOrder = (pairs) => pairs.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]).join(";");

/** Follows the events alone, and notes each moment at which a pool is over its size. */
function watch(cluster, seen) {
  const view = { blocks: new Map(), storage: new Map(), overdrawn: [] };
  cluster.events.subscribe((event) => {
    seen.add(event.type === "blockEvicted" ? `evicted by ${event.cause.by.kind}` : event.type);
    if (event.type === "memoryChanged") {
      view.storage.set(event.executorId, event.storage.onHeap + event.storage.offHeap);
      for (const [mode, { bytes }] of Object.entries(cluster.topology.regions)) {
        if (event.storage[mode] + event.execution[mode] > bytes) view.overdrawn.push(event);
      }
    }
    if (!["blockStored", "blockEvicted", "blockRemoved"].includes(event.type)) return;
    const place = `${event.executorId}/${blockName(event.block)}`;
    if (event.copy) view.blocks.set(place, event.copy);
    else view.blocks.delete(place);
  });
  return view;
}

async function expectTrueView(sc, view) {
  const real = new Map();
  for (const executor of sc.cluster.executors.all()) {
    const held = await executor.call("listBlocks");
    for (const { block, copy } of held) real.set(`${executor.id}/${blockName(block)}`, copy);
    expect(view.storage.get(executor.id) ?? 0).toBe(held.reduce((sum, { copy }) => sum + (copy.memoryBytes ?? 0), 0));
  }
  expect(view.blocks).toEqual(real);
  expect(view.overdrawn).toEqual([]);
  const listed = (await sc.status.storage()).flatMap((row) => row.partitions);
  const places = listed.flatMap((block) => block.executors.map((id) => `${id}/${block.blockName}`));
  expect(new Set(places)).toEqual(new Set([...real.keys()].filter((place) => place.includes("/rdd_"))));
}

async function check(sc, view, rdd, expected, killAfterEvents) {
  let events = 0;
  const stopWatching = sc.cluster.events.subscribe(() => {
    if (events++ === killAfterEvents)
      void sc.killExecutor(sc.cluster.executors.all()[0].id).then(() => sc.requestExecutors(1));
  });
  expect(inOrder(await rdd.collect())).toBe(inOrder(expected));
  stopWatching();
  await expectTrueView(sc, view);
}

test(
  "results equal plain arrays, pools stay in their size, and events tell where the blocks are",
  { timeout: 60_000 + 20_000 * RUNS },
  async () => {
    const seen = new Set();
    const property = fc.asyncProperty(program, async ({ executors, cores, regionKiB, offHeap, rows, steps }) => {
      const conf = {
        "spark.master": `local-cluster[${executors},${cores},450]`,
        "spark.memory.fraction": String(regionKiB / 150 / 1024),
        "spark.storage.unrollMemoryThreshold": "16k",
        "spark.memory.offHeap.enabled": String(offHeap),
        "spark.memory.offHeap.size": `${regionKiB}k`,
        "spark.locality.wait": "5ms",
        "spark.sql.shuffle.partitions": "3",
      };
      const sc = SparkSession.builder.config(conf).getOrCreate().sparkContext;
      try {
        const view = watch(sc.cluster, seen);
        const pair = (n) => [(n * 7919) % 6000, n % 1009];
        const made = [
          { rdd: sc.range(0, rows, 1, 4).map(pair).cache(), array: Array.from({ length: rows }, (_, n) => pair(n)) },
        ];
        const earlier = (back) => made.at(-1 - (back % made.length));
        for (const { operation, inputs, partitions, level, act, unpersist, killAfterEvents } of steps) {
          const [a, b] = inputs.map(earlier);
          const [onRdds, onArrays] = OPERATIONS[operation];
          const next = {
            rdd: onRdds(a.rdd, b.rdd, partitions, StorageLevel[level]).persist(StorageLevel[level]),
            array: onArrays(a.array, b.array),
          };
          made.push(next);
          if (unpersist !== null) earlier(unpersist).rdd.unpersist();
          if (act) await check(sc, view, next.rdd, next.array, killAfterEvents);
        }
        for (const { rdd, array } of made.toReversed()) await check(sc, view, rdd, array, null);
      } finally {
        await sc.stop();
      }
    });
    await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true });
    expect([...seen]).toEqual(
      expect.arrayContaining([
        "evicted by storage",
        "evicted by execution",
        "blockRejected",
        "spilled",
        "executorLost",
      ]),
    );
  },
);

import { newCell, type Notebook } from "../../engine/events/notebook/document.ts";

export const DATA_FILE = "data/river-gauges.csv";

function lines(...text: string[]): string {
  return text.join("\n");
}

/**
 * The settings make 12 blocks of about 3.3 MiB, for three regions of 12 MiB that hold three each. A third of
 * the sort's rows is then more than a region, so it must evict and spill wherever its tasks run.
 */
export const WELCOME: Notebook = {
  conf: {
    "spark.executor.instances": "3",
    "spark.executor.memory": "450m",
    "spark.memory.fraction": "0.08",
    "spark.sql.files.maxPartitionBytes": "3280k",
    "spark.sql.shuffle.partitions": "3",
  },
  cells: [
    newCell(
      "markdown",
      lines(
        "# Where does a cache go?",
        "Twelve gauges watch the rivers above a dam. Here is a year of their readings (synthetic ones),",
        "on a cluster that is too small for them. Press **Run all** and watch the right side.",
      ),
      "intro",
    ),
    newCell(
      "typescript",
      lines(
        "spark.catalog.clearCache(); // so that every run starts cold",
        "const readings = spark.read",
        "  .schema(`time TIMESTAMP, river STRING, gauge STRING,",
        "    level DOUBLE, flow DOUBLE, celsius DOUBLE, silt DOUBLE`)",
        `  .csv("${DATA_FILE}", { header: true })`,
        "  .cache();",
        'readings.createOrReplaceTempView("readings");',
        "await readings.count();",
      ),
      "cache",
    ),
    newCell(
      "markdown",
      lines(
        "`cache()` only marks the data. The count reads the file, and each partition becomes a **block**:",
        "solid if it fits in memory, hatched if it has to go to disk. Queries now read blocks, not the file.",
      ),
      "about-blocks",
    ),
    newCell(
      "sql",
      lines(
        "SELECT river, count(*) AS readings, -- flow is in m³ a second",
        "  round(avg(flow), 1) AS usual_flow, max(flow) AS flood",
        "FROM readings GROUP BY river ORDER BY flood DESC",
      ),
      "query",
    ),
    newCell(
      "markdown",
      lines(
        "## A sort wants the same memory",
        "Cached blocks and running tasks share one pool. Rank every reading by its flow, and the sort **evicts**",
        "blocks until the cache is behind the dashed line. That frees too little, so it **spills** its own rows too.",
      ),
      "about-sort",
    ),
    newCell(
      "typescript",
      lines(
        'const ranked = readings.orderBy(F.col("flow").desc());',
        "// The noop sink does all the work and keeps nothing.",
        'await ranked.write.format("noop").mode("overwrite").save();',
      ),
      "sort",
    ),
    newCell(
      "markdown",
      lines(
        "## Lose an executor",
        "Its blocks go with it, from memory and disk, and its replacement starts empty. Spark remembers how each",
        "block was made, so it **recomputes** just those from the file, and the count is the same.",
      ),
      "about-loss",
    ),
    newCell(
      "typescript",
      lines(
        "const executors = await spark.status.executors();",
        "sc.killExecutor(executors.find((e) => e.rddBlocks > 0).id);",
        "sc.requestExecutors(1);",
        "await readings.count();",
      ),
      "lose",
    ),
    newCell(
      "markdown",
      lines(
        "## Your turn",
        "- Swap `cache()` for `persist(StorageLevel.MEMORY_ONLY)`. What becomes of an evicted block now?",
        "- Raise `spark.memory.fraction` in the engine menu. How much does it take for nothing to spill?",
        "",
        "<kbd>Shift</kbd> <kbd>Enter</kbd> runs one cell. The name in the top bar starts a notebook of your own.",
      ),
      "next",
    ),
  ],
};

import { newCell, type Notebook } from "../../engine/events/notebook/document.ts";

export const DATA_FILE = "data/river-gauges.csv";

function lines(...text: string[]): string {
  return text.join("\n");
}

export const WELCOME: Notebook = {
  conf: {
    "spark.executor.instances": "3",
    "spark.executor.memory": "450m",
    "spark.memory.fraction": "0.16",
    "spark.sql.files.maxPartitionBytes": "6m",
    "spark.sql.shuffle.partitions": "3",
  },
  cells: [
    newCell(
      "markdown",
      lines(
        "# Where does a cache go?",
        "Twelve gauges watch the rivers above a dam, and report every five minutes. Here is a year of their",
        "(synthetic) readings, on a cluster that is too small for them. Press **Run all** and watch the right side.",
      ),
      "intro",
    ),
    newCell(
      "typescript",
      lines(
        "const readings = spark.read",
        "  .schema(`read_at TIMESTAMP, river STRING, gauge STRING,",
        "           rain_mm DOUBLE, level_m DOUBLE, flow_m3s DOUBLE`)",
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
        "SELECT river, count(*) AS readings,",
        "       round(avg(flow_m3s), 1) AS usual_flow, max(flow_m3s) AS flood",
        "FROM readings GROUP BY river ORDER BY flood DESC",
      ),
      "query",
    ),
    newCell(
      "markdown",
      lines(
        "## A sort wants the same memory",
        "Cached blocks and running tasks share one pool. Rank every reading, and the sort **evicts** blocks to disk",
        "until only the protected half is left. That is still too little, so it **spills** its own rows too.",
      ),
      "about-sort",
    ),
    newCell(
      "typescript",
      lines(
        'const ranked = readings.orderBy(F.col("flow_m3s").desc());',
        'await ranked.write.format("noop").mode("overwrite").save();',
      ),
      "sort",
    ),
    newCell(
      "markdown",
      lines(
        "## Lose an executor",
        "Its blocks go with it, from memory and disk. Spark remembers how each was made, so it **recomputes**",
        "just those from the file, and the count is the same.",
      ),
      "about-loss",
    ),
    newCell("typescript", lines('sc.killExecutor("1");', "await readings.count();"), "lose"),
    newCell(
      "markdown",
      lines(
        "## Your turn",
        "- Swap `cache()` for `persist(StorageLevel.MEMORY_ONLY)`. What becomes of an evicted block now?",
        "- Raise `spark.memory.fraction` in the engine menu until nothing spills.",
        "",
        "Restart from that menu to begin with an empty cache. <kbd>Shift</kbd> <kbd>Enter</kbd> runs one cell.",
      ),
      "next",
    ),
  ],
};

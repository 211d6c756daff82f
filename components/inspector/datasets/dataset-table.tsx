import { rollup } from "d3";
import { memo, type ReactNode, useEffect, useRef } from "react";
import { type Dataset, isListed, rowsOf, type Table } from "../../../engine/events/state/index.ts";
import { Key } from "../../charts/key.tsx";
import { datasetTitle, plural } from "../../charts/text.ts";
import section from "../inspector.module.css";
import { Heading, Legend } from "../section.tsx";
import { DatasetRow } from "./dataset-row.tsx";
import styles from "./datasets.module.css";

/** With more datasets than this, some may be scrolled out of sight, so the heading counts them. */
const AT_A_GLANCE = 3;
const MAX_ROWS = 50;
const MAX_TILES_IN_ROW = 256;
const MAX_TILES = 1600;

const LEGEND = [
  ["memory", "Memory"],
  ["disk", "Disk"],
  ["both", "Both"],
  ["evicted", "Evicted, no copy"],
  ["lost", "Lost"],
  ["rejected", "Did not fit"],
  ["absent", "Not computed"],
] as const;

function NothingCached(): ReactNode {
  return (
    <>
      <Heading title="Cached datasets" />
      <div className={styles.empty}>
        <span className={styles.outlines} aria-hidden>
          <Key fill="absent" />
          <Key fill="absent" />
          <Key fill="absent" />
          <Key fill="absent" />
        </span>
        <p>
          <b>Nothing is cached.</b> Mark a DataFrame or an RDD with <code>cache()</code>, run an action such as{" "}
          <code>count()</code>, and watch its partitions land here.
        </p>
      </div>
    </>
  );
}

function Rows({ listed }: { readonly listed: readonly Dataset[] }): ReactNode {
  const shown = listed.slice(-MAX_ROWS);
  const scroller = useRef<HTMLDivElement>(null);
  const newest = shown.at(-1)?.rddId;
  // The dataset that was just marked is the one about to fill.
  useEffect(() => {
    if (newest !== undefined) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [newest]);
  const maxTiles = Math.min(MAX_TILES_IN_ROW, Math.floor(MAX_TILES / shown.length));
  const uses = rollup(shown, (group) => group.length, datasetTitle);
  return (
    <>
      <div ref={scroller} className={styles.scroller}>
        <table className={styles.table}>
          <thead>
            <tr>
              <th scope="col">
                <h2>{listed.length > AT_A_GLANCE ? plural(listed.length, "dataset") : "Cached datasets"}</h2>
              </th>
              <th scope="col">Partitions</th>
              <th scope="col">Memory</th>
              <th scope="col">Disk</th>
              <th scope="col">Hits</th>
            </tr>
          </thead>
          <tbody>
            {shown.map((dataset) => (
              <DatasetRow
                key={dataset.rddId}
                dataset={dataset}
                maxTiles={maxTiles}
                ambiguous={uses.get(datasetTitle(dataset)) !== 1}
              />
            ))}
          </tbody>
        </table>
      </div>
      {listed.length > shown.length && (
        <p className={styles.remark}>
          {plural(listed.length - shown.length, "earlier dataset")} not shown. <code>spark.status.storage()</code> lists
          them all.
        </p>
      )}
      <Legend>
        {LEGEND.map(([fill, words]) => (
          <span key={fill}>
            <Key fill={fill} /> {words}
          </span>
        ))}
      </Legend>
    </>
  );
}

export const DatasetTable = memo(function DatasetTable({ datasets }: { readonly datasets: Table<Dataset> }): ReactNode {
  const listed = rowsOf(datasets).filter(isListed);
  return (
    <section className={section.section} aria-label="Cached datasets">
      {listed.length === 0 ? <NothingCached /> : <Rows listed={listed} />}
    </section>
  );
});

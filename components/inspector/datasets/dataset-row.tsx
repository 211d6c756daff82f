import { memo, type ReactNode } from "react";
import { describeLevel, levelName } from "../../../engine/events/level.ts";
import { formatSize } from "../../../engine/events/size.ts";
import type { Dataset } from "../../../engine/events/state/index.ts";
import { Glyph } from "../../charts/glyph.tsx";
import { swatchStyle } from "../../charts/swatch.ts";
import { datasetTitle, formatCount, formatShortCount } from "../../charts/text.ts";
import styles from "./datasets.module.css";
import { Partitions } from "./partitions.tsx";

interface FigureProps {
  readonly name: string;
  readonly value: number;
  readonly format: (value: number) => string;
  readonly title?: string;
}

function Figure({ name, value, format, title }: FigureProps): ReactNode {
  return (
    <td className={styles.figure} data-figure={name} data-value={value} title={title}>
      {value === 0 ? "0" : format(value)}
    </td>
  );
}

/** Lets a long level's name wrap before its suffix, and not inside it. */
function breakable(name: string): ReactNode {
  const [stem, ...suffixes] = name.split(/(?=_SER|_\d)/);
  return (
    <>
      {stem}
      <wbr />
      {suffixes}
    </>
  );
}

interface DatasetRowProps {
  readonly dataset: Dataset;
  readonly maxTiles: number;
  /** Whether another dataset has the same title, as when a cell that caches is run twice. */
  readonly ambiguous: boolean;
}

export const DatasetRow = memo(function DatasetRow({ dataset, maxTiles, ambiguous }: DatasetRowProps): ReactNode {
  const { rddId, name, level, swatch, bytes } = dataset;
  const { memoryReads, diskReads, recomputed } = dataset.counts;
  const title = datasetTitle(dataset);
  const reads = `${formatCount(memoryReads)} from memory and ${formatCount(diskReads)} from disk`;
  return (
    <tr style={swatchStyle(swatch)} data-dataset-row={title}>
      <th scope="row" className={styles.dataset}>
        <div className={styles.name} title={`${title} (RDD ${rddId})${title === name ? "" : `\n${name}`}`}>
          <Glyph swatch={swatch} />
          <span>{title}</span>
          {ambiguous && <small>#{rddId}</small>}
        </div>
        <div className={styles.level} title={describeLevel(level)}>
          {dataset.marked ? breakable(levelName(level)) : "unpersisted"}
        </div>
      </th>
      <td>
        <Partitions dataset={dataset} maxTiles={maxTiles} />
      </td>
      <Figure name="memory" value={bytes.memory} format={formatSize} />
      <Figure name="disk" value={bytes.disk} format={formatSize} />
      <Figure
        name="hits"
        value={memoryReads + diskReads}
        format={formatShortCount}
        title={`Blocks read: ${reads}. Recomputed: ${formatCount(recomputed)}.`}
      />
    </tr>
  );
});

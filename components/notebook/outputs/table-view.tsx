import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, type ReactNode, useMemo, useRef } from "react";
import type { TableOutput } from "../../../engine/events/output.ts";
import { counted } from "../counted.ts";
import shared from "./outputs.module.css";
import { describeColumns, digitGroups, type TableColumn } from "./table-columns.ts";
import styles from "./table-view.module.css";

const ROW_HEIGHT = 24;
/** Values longer than this may be cut on screen, so they get a tooltip. */
const LONG_VALUE = 40;

/** Only the rows near the screen exist. */
export const TableView = memo(function TableView({ table }: { readonly table: TableOutput }): ReactNode {
  const { rows, truncated } = table;
  const columns = useMemo(() => describeColumns(table), [table]);
  const longest = useMemo(() => columns.map((column) => column.longest), [columns]);
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- the virtualizer stays inside this component
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 20,
  });
  const near = virtualizer.getVirtualItems();

  return (
    <>
      <div ref={scroller} className={styles.scroller}>
        <table className={styles.table} aria-rowcount={rows.length + 1}>
          <thead>
            <tr aria-rowindex={1}>
              {columns.map(({ name, type, isNumeric }, index) => (
                <th key={index} scope="col" data-numeric={isNumeric}>
                  {name} <span className={shared.type}>{type}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            <tr aria-hidden style={{ height: near[0]?.start ?? 0 }} />
            {near.map(({ index }) => (
              <tr key={index} aria-rowindex={index + 2} style={{ height: ROW_HEIGHT }}>
                <Cells columns={columns} values={rows[index] ?? []} />
              </tr>
            ))}
            <tr aria-hidden style={{ height: virtualizer.getTotalSize() - (near.at(-1)?.end ?? 0) }} />
          </tbody>
          {/* Unseen, the longest values keep the columns from shifting as rows come and go. */}
          <tfoot aria-hidden className={styles.ruler}>
            <tr>
              <Cells columns={columns} values={longest} />
            </tr>
          </tfoot>
        </table>
      </div>
      <p className={styles.count}>
        {truncated ? `First ${counted(rows.length, "row")}. The result has more.` : counted(rows.length, "row")}
      </p>
    </>
  );
});

interface CellsProps {
  readonly columns: readonly TableColumn[];
  readonly values: readonly (string | null)[];
}

const Cells = memo(function Cells({ columns, values }: CellsProps): ReactNode {
  return columns.map((column, index) => {
    const value = values[index] ?? null;
    return (
      <td key={index} data-numeric={column.isNumeric} title={value && value.length > LONG_VALUE ? value : undefined}>
        {contentOf(value, column)}
      </td>
    );
  });
});

function contentOf(value: string | null, { isGrouped }: TableColumn): ReactNode {
  if (value === null) return <span className={styles.null}>NULL</span>;
  if (!isGrouped) return value.replace(/\r\n|[\r\n]/g, "↵");
  return digitGroups(value).map((group, index) => (
    <span key={index} className={styles.group}>
      {group}
    </span>
  ));
}

import { type ReactNode, useEffect, useState } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { Inspector } from "../inspector/inspector.tsx";
import { Banners } from "./banners.tsx";
import { CellList } from "./cells/cell-list.tsx";
import { StoreContext, useShown } from "./connection/context.ts";
import { NotebookStore } from "./connection/store.ts";
import { StatusBar } from "./status-bar.tsx";
import { TopBar } from "./top-bar/top-bar.tsx";
import styles from "./workbench.module.css";

export interface NotebookPageProps {
  readonly folder: string;
  readonly name: string;
}

export function NotebookPage({ folder, name }: NotebookPageProps): ReactNode {
  const [store] = useState(() => new NotebookStore(name));
  useEffect(() => store.connect(), [store]);
  return (
    <StoreContext value={store}>
      <div className={styles.page}>
        <TopBar folder={folder} />
        <Banners />
        <div className={styles.panes}>
          <Panes />
        </div>
        <StatusBar />
      </div>
    </StoreContext>
  );
}

function Panes(): ReactNode {
  const isOpen = useShown(({ link }) => link === "open" || link === "lost");
  if (!isOpen) return null;
  return (
    <Group>
      <Panel defaultSize="55%" minSize={360}>
        <CellList />
      </Panel>
      <Separator className={styles.separator} aria-label="Width of the notebook" />
      <Panel defaultSize="45%" minSize={360} collapsible>
        <LiveInspector />
      </Panel>
    </Group>
  );
}

function LiveInspector(): ReactNode {
  const engine = useShown((shown) => shown.engine);
  const runTitles = useShown(({ notebook }) => notebook.runTitles);
  return <Inspector state={engine} runTitles={runTitles} />;
}

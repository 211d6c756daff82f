import { Play, Square } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../widgets/button.tsx";
import { isBusy, isOnline, useShown, useStore } from "../connection/context.ts";
import { EngineMenu } from "./engine-menu.tsx";
import { KeysHelp } from "./keys-help.tsx";
import { Logo } from "./logo.tsx";
import { NotebookMenu } from "./notebook-menu.tsx";
import { SaveState } from "./save-state.tsx";
import { ThemeMenu } from "./theme-menu.tsx";
import styles from "./top-bar.module.css";

export function TopBar({ folder }: { readonly folder: string }): ReactNode {
  const store = useStore();
  const busy = useShown(isBusy);
  const online = useShown(isOnline);
  const runAll = (): void => store.command({ type: "run", cellIds: store.shown.notebook.cells.map(({ id }) => id) });

  return (
    <header className={styles.bar}>
      <span className={styles.brand}>
        <Logo />
        Spillway
      </span>
      <span className={styles.folder}>{folder}</span>
      <NotebookMenu />
      <SaveState />
      <div className={styles.controls}>
        <span>
          <KeysHelp />
          <ThemeMenu />
        </span>
        <EngineMenu />
        <Button look={busy ? "outline" : "solid"} disabled={!online} onClick={runAll}>
          <Play size={10} fill="currentColor" />
          Run all
        </Button>
        <Button look="solid" disabled={!online || !busy} onClick={() => store.command({ type: "stop" })}>
          <Square size={9} fill="currentColor" />
          Stop
        </Button>
      </div>
    </header>
  );
}

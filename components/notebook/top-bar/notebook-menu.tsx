import { ChevronDown, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../../widgets/button.tsx";
import { Menu, MenuChoice, MenuItem, MenuSeparator } from "../../widgets/menu.tsx";
import { useStore } from "../connection/context.ts";
import { addressOf, listFolder, titleOf } from "../connection/folder.ts";
import { NewNotebookDialog } from "./new-notebook-dialog.tsx";
import styles from "./top-bar.module.css";

export function NotebookMenu(): ReactNode {
  const { name } = useStore();
  const [names, setNames] = useState([name]);
  const [isCreating, setCreating] = useState(false);

  function refresh(open: boolean): void {
    if (!open) return;
    listFolder().then(
      ({ notebooks }) => setNames(notebooks.toSorted((a, b) => a.localeCompare(b, "en", { numeric: true }))),
      () => setNames([name]),
    );
  }

  const trigger = (
    <Button look="quiet" className={styles.name} aria-label={`Notebook: ${titleOf(name)}`}>
      <span>{titleOf(name)}</span>
      <ChevronDown size={12} />
    </Button>
  );
  return (
    <>
      <Menu trigger={trigger} align="start" onOpenChange={refresh}>
        <MenuItem icon={Plus} onSelect={() => setCreating(true)}>
          New notebook…
        </MenuItem>
        <MenuSeparator />
        <MenuChoice
          value={name}
          options={names}
          labelOf={titleOf}
          onChange={(other) => location.assign(addressOf(other))}
        />
      </Menu>
      {isCreating && <NewNotebookDialog onClose={() => setCreating(false)} />}
    </>
  );
}

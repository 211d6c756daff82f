import { type ReactNode, useState } from "react";
import type { NewNotebook } from "../../../engine/events/socket-protocol.ts";
import { Button } from "../../widgets/button.tsx";
import { Dialog } from "../../widgets/dialog.tsx";
import { addressOf, createNotebook } from "../connection/folder.ts";
import styles from "./panels.module.css";

export function NewNotebookDialog({ onClose }: { readonly onClose: () => void }): ReactNode {
  const [title, setTitle] = useState("");
  const [isWorking, setWorking] = useState(false);
  const [problem, setProblem] = useState<string>();

  function create(wanted: NewNotebook): void {
    setWorking(true);
    createNotebook(wanted)
      .then((name) => location.assign(addressOf(name)))
      .catch((error: Error) => setProblem(error.message))
      .finally(() => setWorking(false));
  }

  return (
    <Dialog title="New notebook" onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          create({ template: "blank", title });
        }}
      >
        <label className={styles.name}>
          Name
          <input maxLength={80} value={title} onChange={(event) => setTitle(event.target.value)} />
        </label>
        {problem !== undefined && (
          <p role="alert" className={styles.problem}>
            {problem}
          </p>
        )}
        <div className={styles.footer}>
          <Button look="quiet" disabled={isWorking} onClick={() => create({ template: "welcome" })}>
            Copy the welcome notebook
          </Button>
          <Button onClick={onClose}>Cancel</Button>
          <Button look="solid" type="submit" disabled={isWorking || title.trim() === ""}>
            Create
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

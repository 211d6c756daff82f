import { Keyboard } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../../widgets/button.tsx";
import { Popover } from "../../widgets/popover.tsx";
import { type Binding, COMMAND_KEYS, RUN_KEYS } from "../cells/keys.ts";
import styles from "./panels.module.css";

export function KeysHelp(): ReactNode {
  return (
    <Popover label="Keys" trigger={<IconButton icon={Keyboard} label="Keys" />}>
      <h2 className={styles.heading}>In a cell</h2>
      <KeyList bindings={[...RUN_KEYS, { keys: ["Escape"], meaning: "Leave the editor" }]} />
      <h2 className={styles.heading}>Outside the editor</h2>
      <KeyList bindings={COMMAND_KEYS} />
    </Popover>
  );
}

function KeyList({ bindings }: { readonly bindings: readonly Omit<Binding, "act">[] }): ReactNode {
  return (
    <dl className={styles.facts}>
      {bindings.map(({ keys, meaning }) => (
        <div key={meaning}>
          <dt>{meaning}</dt>
          <dd>
            {keys.map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}

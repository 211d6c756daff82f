import { RotateCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../../widgets/button.tsx";
import { isOnline, useShown, useStore } from "../connection/context.ts";
import styles from "./panels.module.css";

const USUAL_KEYS = [
  "spark.executor.instances",
  "spark.executor.cores",
  "spark.executor.memory",
  "spark.memory.fraction",
];

/** The notebook's own settings, which a restart applies. An empty field means the default. */
export function EngineSettings({ onRestart }: { readonly onRestart: () => void }): ReactNode {
  const store = useStore();
  const saved = useShown(({ notebook }) => notebook.conf);
  const online = useShown(isOnline);
  const [changed, setChanged] = useState<Record<string, string>>({});
  const fields = Object.entries({ ...Object.fromEntries(USUAL_KEYS.map((key) => [key, ""])), ...saved, ...changed });

  function restart(): void {
    const given = fields.map(([key, value]) => [key, value.trim()] as const).filter(([, value]) => value !== "");
    store.command({ type: "restart", conf: Object.fromEntries(given) });
    onRestart();
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        restart();
      }}
    >
      <h2 className={styles.heading}>Settings, saved with the notebook</h2>
      {fields.map(([key, value]) => (
        <label key={key} className={styles.setting}>
          {key}
          <input
            value={value}
            placeholder="default"
            spellCheck={false}
            onChange={(event) => setChanged({ ...changed, [key]: event.target.value })}
          />
        </label>
      ))}
      <div className={styles.footer}>
        <span>Clears variables and cached data.</span>
        <Button look="solid" type="submit" disabled={!online}>
          <RotateCw size={12} />
          {Object.keys(changed).length > 0 ? "Apply and restart" : "Restart"}
        </Button>
      </div>
    </form>
  );
}

import type { ReactNode } from "react";
import styles from "./grammar.module.css";
import { glyphPath, swatchStyle } from "./swatch.ts";

/** A dataset's sign. On a solid tile it takes the colour of the text. */
export function Glyph({ swatch }: { readonly swatch: number }): ReactNode {
  return (
    <svg className={styles.glyph} style={swatchStyle(swatch)} viewBox="-5 -5 10 10" aria-hidden>
      <path d={glyphPath(swatch)} />
    </svg>
  );
}

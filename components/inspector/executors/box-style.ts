import type { Style } from "../../charts/swatch.ts";
import type { Box } from "./pieces.ts";

/** A box as custom properties, which the style sheet places and its animations travel between. */
export function boxStyle({ x, y, width, height }: Box, prefix: "" | "from-" = ""): Style {
  return {
    [`--${prefix}x`]: `${x.toFixed(1)}px`,
    [`--${prefix}y`]: `${y}px`,
    [`--${prefix}width`]: `${width.toFixed(1)}px`,
    [`--${prefix}height`]: `${height}px`,
  };
}

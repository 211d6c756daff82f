// A dataset is told apart by colour and by glyph, so that neither has to do it alone.
import { symbol, symbolCircle, symbolCross, symbolSquare, symbolStar, symbolTriangle } from "d3";
import type { CSSProperties } from "react";

const COLOURS = [
  { hue: "var(--dataset-1)", ink: "var(--on-deep)" },
  { hue: "var(--dataset-2)", ink: "var(--on-pale)" },
  { hue: "var(--dataset-3)", ink: "var(--on-deep)" },
  { hue: "var(--dataset-4)", ink: "var(--on-deep)" },
  { hue: "var(--dataset-5)", ink: "var(--on-pale)" },
  { hue: "var(--dataset-6)", ink: "var(--on-deep)" },
];

const DIAMOND = "M0,-4.6L4.6,0L0,4.6L-4.6,0Z";

const GLYPHS = [
  symbol(symbolCircle, 44)(),
  DIAMOND,
  symbol(symbolSquare, 50)(),
  symbol(symbolTriangle, 34)(),
  symbol(symbolCross, 42)(),
  symbol(symbolStar, 30)(),
];

export type Style = CSSProperties & Record<`--${string}`, string | number | undefined>;

/** Sets the colours that fills and glyphs inside the element take. Without a swatch they are neutral. */
export function swatchStyle(swatch: number | null): Style {
  const colour = swatch === null ? undefined : COLOURS[swatch % COLOURS.length];
  return { "--hue": colour?.hue ?? "var(--execution)", "--on-hue": colour?.ink ?? "var(--on-deep)" };
}

/** An SVG path about the origin. Each round of the colours shifts the glyphs by one, which gives 36 distinct pairs. */
export function glyphPath(swatch: number): string {
  return GLYPHS[(swatch + Math.floor(swatch / COLOURS.length)) % GLYPHS.length] ?? "";
}

import fc from "fast-check";
import { expect, it } from "vitest";
import { sumOf } from "../../../engine/events/sum.ts";
import { layLane } from "./lane-layout.ts";

const lay = (items, pixelsPerByte) => layLane(items, pixelsPerByte, (item) => item.kind);

it("lays items end to end, to scale", () => {
  expect(lay([{ bytes: 100 }, { bytes: 300 }], 0.5)).toMatchObject([
    { start: 0, width: 50 },
    { start: 50, width: 150 },
  ]);
});

it("draws a run of tiny items as one stretch per kind", () => {
  const tiny = Array.from({ length: 200 }, (_, index) => ({ bytes: 1, kind: index % 2 }));
  const stretches = lay([...tiny, { bytes: 50, kind: 0 }, { bytes: 1, kind: 0 }], 1);
  expect(stretches.map(({ count }) => count)).toEqual([100, 100, 1, 1]);
});

it("shows every byte once, without overlap, and never longer than the bytes or a few slivers", () => {
  const item = fc.record({ bytes: fc.oneof(fc.nat(3), fc.nat(200)), kind: fc.nat(9) });
  const property = fc.property(fc.array(item, { maxLength: 100, size: "max" }), (items) => {
    const bytes = sumOf(items, (one) => one.bytes);
    const stretches = lay(items, 0.25);
    expect(sumOf(stretches, (stretch) => stretch.bytes)).toBe(bytes);
    let end = 0;
    for (const { start, width } of stretches) {
      expect(start).toBeCloseTo(end);
      expect(width).toBeGreaterThan(0);
      end = start + width;
    }
    expect(end).toBeLessThan(Math.max(24, bytes * 0.25) + 0.001);
  });
  fc.assert(property, { seed: 2, numRuns: 200 });
});

// Lays things of known size end to end, to scale.
import { sumOf } from "../../../engine/events/sum.ts";

/** Anything narrower is drawn together with its neighbours. */
const MIN_OWN_WIDTH = 6;
/** What is too small to see still gets a sliver. */
const MIN_WIDTH = 4;
/** How many slivers may lengthen a lane that is all but empty. */
const MAX_SLIVERS = 6;

export interface Sized {
  readonly bytes: number;
}

export interface Stretch<Item> {
  readonly first: Item;
  readonly count: number;
  readonly bytes: number;
  readonly start: number;
  readonly width: number;
}

/**
 * Items keep their order. A run of tiny ones becomes one stretch per kind, so a lane has a bounded number of
 * stretches however many items it holds.
 */
export function layLane<Item extends Sized>(
  items: readonly Item[],
  pixelsPerByte: number,
  kindOf: (item: Item) => unknown,
): Stretch<Item>[] {
  const groups: { first: Item; count: number; bytes: number }[] = [];
  const open = new Map<unknown, (typeof groups)[number]>();
  for (const item of items) {
    const tiny = item.bytes * pixelsPerByte < MIN_OWN_WIDTH;
    const group = tiny ? open.get(kindOf(item)) : undefined;
    if (group) {
      group.count++;
      group.bytes += item.bytes;
      continue;
    }
    const fresh = { first: item, count: 1, bytes: item.bytes };
    groups.push(fresh);
    if (tiny) open.set(kindOf(item), fresh);
    else open.clear();
  }

  // What a sliver takes beyond its share comes out of the next stretches, so that the error does not add up.
  let exactEnd = 0;
  let end = 0;
  const total = Math.max(
    MIN_WIDTH * Math.min(groups.length, MAX_SLIVERS),
    sumOf(groups, (group) => group.bytes) * pixelsPerByte,
  );
  const minWidth = Math.min(MIN_WIDTH, total / groups.length);
  return groups.map((group, index) => {
    const start = end;
    exactEnd += group.bytes * pixelsPerByte;
    const roomForRest = minWidth * (groups.length - index - 1);
    end = Math.min(Math.max(exactEnd, start + minWidth), total - roomForRest);
    return { ...group, start, width: end - start };
  });
}

import { canonical, isObject, mix } from "./keys.ts";

/** Numbers keys in the order in which they are first seen. */
export class KeyIndex {
  readonly keys: unknown[] = [];
  private readonly primitives = new Map<unknown, number>();
  private readonly objects = new Map<string, number>();
  /** Integer keys, the commonest, are several times faster in an open table: each key, then its number plus one. */
  private slots = new Int32Array(64);
  private integers = 0;

  /** A new key gets the next number, which is the count of keys before the call. */
  add(key: unknown): number {
    if (isInteger(key)) {
      const slot = slotOf(this.slots, key);
      return ((this.slots[slot + 1] as number) || this.addInteger(slot, key)) - 1;
    }
    const byText = isObject(key);
    const map: Map<unknown, number> = byText ? this.objects : this.primitives;
    const identity = byText ? canonical(key) : key;
    let index = map.get(identity);
    if (index === undefined) map.set(identity, (index = this.keys.push(key) - 1));
    return index;
  }

  /** −1 if the key has not been added. */
  find(key: unknown): number {
    if (isInteger(key)) return (this.slots[slotOf(this.slots, key) + 1] as number) - 1;
    return (isObject(key) ? this.objects.get(canonical(key)) : this.primitives.get(key)) ?? -1;
  }

  private addInteger(slot: number, key: number): number {
    const { slots } = this;
    slots[slot] = key;
    slots[slot + 1] = this.keys.push(key);
    if (4 * ++this.integers > slots.length) this.slots = doubled(slots);
    return this.keys.length;
  }
}

function isInteger(key: unknown): key is number {
  return typeof key === "number" && (key | 0) === key;
}

/** Where the key is, or would go. */
function slotOf(slots: Int32Array, key: number): number {
  const mask = slots.length - 2;
  // The spill buckets take the low bits of `mix(key)`, so within one bucket those are all the same.
  let slot = mix(~key) & mask;
  while (slots[slot + 1] !== 0 && slots[slot] !== key) slot = (slot + 2) & mask;
  return slot;
}

function doubled(slots: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(2 * slots.length);
  for (let old = 0; old < slots.length; old += 2) {
    if (slots[old + 1] === 0) continue;
    const slot = slotOf(larger, slots[old] as number);
    larger[slot] = slots[old] as number;
    larger[slot + 1] = slots[old + 1] as number;
  }
  return larger;
}

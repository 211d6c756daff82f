import type { BlockBuilder, MemoryBlock } from "../executor/kernel.ts";
import type { StorageRefusal } from "../memory/memory-manager.ts";
import type { Holder } from "./block-store.ts";

const GROWTH_FACTOR = 1.5;

export interface UnrollMemory {
  readonly initialBytes: number;
  acquire(bytes: number): Promise<StorageRefusal | null>;
  release(bytes: number): void;
}

export interface UnrollRefusal extends StorageRefusal {
  readonly unrolledBytes: number;
  readonly requestedBytes: number;
}

export type Unrolled =
  /** The block keeps exactly its size of storage memory. */
  | { readonly block: MemoryBlock<unknown> }
  /** `batches` is still the whole partition. The memory is released as it is read past. */
  | { readonly refusal: UnrollRefusal; readonly batches: AsyncIterable<unknown> };

/**
 * Builds a block whose size is not known yet, as Spark does: a little memory first, then one and a
 * half times the size so far whenever that runs out. If the holder ends part-way, all is undone.
 */
export async function unroll(
  source: AsyncIterable<unknown>,
  newBuilder: () => BlockBuilder<unknown>,
  memory: UnrollMemory,
  holder: Holder,
): Promise<Unrolled> {
  let reserved = 0;
  let size = 0;
  async function reserveUpTo(bytes: number): Promise<UnrollRefusal | null> {
    const requestedBytes = Math.ceil(bytes) - reserved;
    const refusal = await memory.acquire(requestedBytes);
    if (refusal !== null) return { ...refusal, unrolledBytes: size, requestedBytes };
    reserved += requestedBytes;
    return null;
  }

  let refusal = await reserveUpTo(memory.initialBytes);
  if (refusal !== null) return { refusal, batches: source };

  const builder = newBuilder();
  let built: Promise<MemoryBlock<unknown>> | undefined;
  let settled = false;
  const finish = (): Promise<MemoryBlock<unknown>> => (built ??= builder.finish());
  async function discard(): Promise<void> {
    if (settled) return;
    settled = true;
    memory.release(reserved);
    await (await finish()).free();
  }
  holder.onEnd(discard);

  const rest = source[Symbol.asyncIterator]();
  while (refusal === null) {
    const next = await rest.next();
    holder.signal.throwIfAborted();
    if (next.done) break;
    size = await builder.append(next.value);
    if (size >= reserved) refusal = await reserveUpTo(size * GROWTH_FACTOR);
  }
  const block = await finish();
  holder.signal.throwIfAborted();
  if (refusal === null && block.bytes > reserved) {
    size = block.bytes;
    refusal = await reserveUpTo(size);
  }
  if (refusal === null) {
    settled = true;
    memory.release(reserved - block.bytes);
    return { block };
  }

  async function* whole(): AsyncIterable<unknown> {
    try {
      yield* block.read();
      await discard();
      yield* { [Symbol.asyncIterator]: () => rest };
    } finally {
      await discard();
      await rest.return?.();
    }
  }
  return { refusal, batches: whole() };
}

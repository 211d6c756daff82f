// Cutting rows that do not fit into pieces that do. A piece never divides a key.
import type { Routed } from "../pages/page-file.ts";
import type { Store } from "../pages/store.ts";
import { rangeBounds } from "../results.ts";
import { routeByRange, routeBySql, sampleKeys } from "../routing.ts";
import { bucketOf } from "../sql.ts";
import type { Column, SortKey } from "../steps.ts";
import type { Workspace } from "../workspace.ts";

const SAMPLES_PER_BUCKET = 40;

export interface Piece {
  readonly store: Store;
  /** It does not fit, and cannot be cut, because it has one key. */
  readonly oversized: boolean;
}

function split(
  workspace: Workspace,
  store: Store,
  count: number,
  route: (sql: string) => AsyncIterable<Routed>,
): Promise<Store[]> {
  return workspace.context.withStore(store, (sql) => workspace.split(route(sql), store.types, count));
}

/** `depth` picks the hash, which differs from the shuffle's and from those that cut the store before. */
export function hashBuckets(
  workspace: Workspace,
  store: Store,
  columns: readonly Column[],
  keys: readonly string[],
  { count, depth }: { count: number; depth: number },
): Promise<Store[]> {
  const bucket = bucketOf(keys, count, depth + 1);
  return split(workspace, store, count, (sql) => routeBySql(workspace.context, [{ sql }], columns, bucket));
}

export async function* hashPieces(
  workspace: Workspace,
  store: Store,
  columns: readonly Column[],
  keys: readonly string[],
  depth = 0,
): AsyncIterable<Piece> {
  if (await workspace.fits(store)) return yield { store, oversized: false };
  if (keys.length === 0) return yield { store, oversized: true };
  const buckets = await hashBuckets(workspace, store, columns, keys, { count: workspace.bucketsFor(store), depth });
  const only = buckets.find(({ rows }) => rows === store.rows);
  if (only !== undefined) yield { store: only, oversized: true };
  else yield* piecesOfBuckets(workspace, buckets, columns, keys, depth + 1);
}

/** `depth` counts the cuts that made the buckets. */
export async function* piecesOfBuckets(
  workspace: Workspace,
  buckets: readonly Store[],
  columns: readonly Column[],
  keys: readonly string[],
  depth: number,
): AsyncIterable<Piece> {
  for (const run of workspace.runsOf(buckets)) {
    const piece = workspace.merged(buckets, run);
    if (piece.rows > 0) yield* hashPieces(workspace, piece, columns, keys, depth);
  }
}

/** The pieces come in key order. Each bound is a key of the store and has its own bucket, so every cut gets on. */
export async function* rangePieces(
  workspace: Workspace,
  store: Store,
  columns: readonly Column[],
  order: readonly SortKey[],
): AsyncIterable<Piece> {
  if (await workspace.fits(store)) return yield { store, oversized: false };
  if (order.length === 0) return yield { store, oversized: true };
  const { context } = workspace;
  const count = workspace.bucketsFor(store);
  const sample = await sampleKeys(context, context.readStore(store), columns, order, SAMPLES_PER_BUCKET * count);
  const bounds = sample.keys.length === 1 ? sample.keys : rangeBounds([sample], count);
  const ranges = { order, bounds, boundsApart: true };
  const buckets = await split(workspace, store, 2 * bounds.length + 1, (sql) =>
    routeByRange(context, [{ sql }], columns, ranges),
  );
  for (const run of workspace.runsOf(buckets)) {
    const piece = workspace.merged(buckets, run);
    const isOneKey = run[0] % 2 === 1 && run[1] === run[0] + 1;
    if (piece.rows === 0) continue;
    if (isOneKey) yield { store: piece, oversized: !(await workspace.fits(piece)) };
    else yield* rangePieces(workspace, piece, columns, order);
  }
}

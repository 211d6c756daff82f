// A join whose build side does not fit. Both sides are cut by the hash of their keys, and each pair of
// pieces is joined alone. What a hash cannot cut is joined a part of one side at a time.
import type { Batches } from "../batch.ts";
import type { Context } from "../context.ts";
import type { Page } from "../pages/page.ts";
import { pageBytes } from "../pages/page.ts";
import { memoryStore, type Store } from "../pages/store.ts";
import { costOf, type Workspace } from "../workspace.ts";
import { givesPairs, type JoinSql, keepsUnmatched, OTHER, type Side, type Sides } from "./join-sql.ts";
import { hashBuckets } from "./pieces.ts";

async function* statement(
  context: Context,
  { left, right }: Sides<Store>,
  wrap: (relations: Sides<string>) => string,
): Batches {
  const lent = context.session.lend(left);
  try {
    yield* context.over(right, (sql) => wrap({ left: lent.batch.sql, right: sql }), { rows: Infinity });
  } finally {
    lent.close();
  }
}

function* partsOf(store: Store, budget: number): Iterable<Store> {
  let pages: Page[] = [];
  let cost = 0;
  for (const page of store.pages()) {
    const more = costOf({ rows: page.rows, bytes: pageBytes(page) });
    if (pages.length > 0 && cost + more > budget) {
      yield memoryStore(store.types, pages);
      [pages, cost] = [[], 0];
    }
    pages.push(page);
    cost += more;
  }
  if (pages.length > 0) yield memoryStore(store.types, pages);
}

/** Holds each part of one side in turn, and passes all of the other side by it. */
async function* byParts(workspace: Workspace, sql: JoinSql, stores: Sides<Store>): Batches {
  const { context } = workspace;
  const { type, condition } = sql.join;
  async function* holding(side: Side, wrap: (relations: Sides<string>) => string): Batches {
    for (const part of partsOf(stores[side], workspace.budget))
      yield* statement(context, { ...stores, [side]: part }, wrap);
  }
  if (type === "inner" || type === "rightOuter") {
    yield* holding("right", (relations) => sql.whole(relations, "right"));
  } else if (givesPairs(type)) {
    yield* holding("left", (relations) => sql.whole(relations, "left", "leftOuter"));
    if (type === "fullOuter") yield* holding("right", (relations) => sql.unmatchedRight(relations));
  } else if (condition === null) {
    yield* statement(context, stores, ({ left, right }) =>
      sql.whole({ left, right: sql.oneForEachKey(right) }, "right"),
    );
  } else {
    yield* holding("left", (relations) => sql.holdingLeft(relations));
  }
}

/** `depth` counts the cuts so far, and is null once one has failed to divide the build side. */
export async function* spilledJoin(
  workspace: Workspace,
  sql: JoinSql,
  stores: Sides<Store>,
  build: Side,
  depth: number | null = 0,
): Batches {
  const { type, keys } = sql.join;
  const isEmptyResult = (side: Side): boolean => stores[side].rows === 0 && !keepsUnmatched(type, OTHER[side]);
  if (isEmptyResult("left") || isEmptyResult("right") || stores.left.rows + stores.right.rows === 0) return;
  for (const held of givesPairs(type) ? [build, OTHER[build]] : [build]) {
    if (await workspace.fits(stores[held]))
      return yield* statement(workspace.context, stores, (relations) => sql.whole(relations, held));
  }
  if (depth === null || keys.length === 0) return yield* byParts(workspace, sql, stores);

  const cut = { count: workspace.bucketsFor(stores[build]), depth };
  const bucketsOf = (side: Side): Promise<Store[]> =>
    hashBuckets(workspace, stores[side], sql.columns[side], sql.keys(side), cut);
  const buckets = { left: await bucketsOf("left"), right: await bucketsOf("right") };
  for (const run of workspace.runsOf(buckets[build])) {
    const pair = { left: workspace.merged(buckets.left, run), right: workspace.merged(buckets.right, run) };
    yield* spilledJoin(workspace, sql, pair, build, pair[build].rows === stores[build].rows ? null : depth + 1);
  }
}

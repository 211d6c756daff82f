import type { Batch, Batches } from "../batch.ts";
import type { Store } from "../pages/store.ts";
import { named, typesOf } from "../sql.ts";
import type { Join, Operator } from "../steps.ts";
import { checkFitsHeap, Workspace } from "../workspace.ts";
import { givesPairs, JoinSql, keepsUnmatched, OTHER, type Side, type Sides } from "./join-sql.ts";
import type { Scope } from "./scope.ts";
import { spilledJoin } from "./spilled-join.ts";

function sides<T>(build: Side, built: T, probed: T): Sides<T> {
  return build === "left" ? { left: built, right: probed } : { left: probed, right: built };
}

/** Inputs are read even when no row of them matters, as in Spark, so that their caches fill. */
async function drain(batches: Batches): Promise<void> {
  for await (const _ of batches);
}

/** The left rows that NOT IN can keep: all if the right is empty, none if it has a null, and else those with a key. */
async function notInCandidates(sql: JoinSql, right: string, { context }: Scope): Promise<Operator> {
  const { left, keys } = sql.join;
  const key = keys[0]!;
  const [counts] = await context.session.query(
    `SELECT count(*), count(${key.right}) FROM ${named(right, sql.columns.right)}`,
  );
  const [rows, withKey] = counts!.map(Number);
  if (rows === 0) return left;
  return { kind: "filter", input: left, condition: rows === withKey ? `(${key.left}) IS NOT NULL` : "false" };
}

async function probeInput(sql: JoinSql, build: Side, built: string, scope: Scope): Promise<Batches> {
  const { join } = sql;
  return scope.run(join.type === "nullAwareAnti" ? await notInCandidates(sql, built, scope) : join[OTHER[build]]);
}

/** Passes the other side by a build side that fits. */
async function* probe(sql: JoinSql, build: Side, built: Batch, scope: Scope): Batches {
  const { context } = scope;
  const { type } = sql.join;
  const batches = await probeInput(sql, build, built.sql, scope);
  if (built.rows === 0 && !keepsUnmatched(type, OTHER[build])) return drain(batches);

  const wrap = (probed: string): string => sql.whole(sides(build, built.sql, probed), build);
  const keepsBuild = keepsUnmatched(type, build);
  const isCostly = (built.store?.bytes ?? 0) > context.options.batchBytes / 8;
  // Each statement builds its table anew, and can tell only of its own rows that nothing matched them.
  const gathered = new Workspace(context, "join", typesOf(sql.columns[OTHER[build]]));
  let joined = 0;
  let waiting = 0;
  try {
    for await (const batch of batches) {
      const isAll = joined + waiting === 0 && batch.last === true;
      if (!isAll && (keepsBuild || (isCostly && batch.rows < built.rows))) {
        waiting++;
        await gathered.addBatch(batch);
        if (!keepsBuild && gathered.held.rows >= built.rows)
          yield* context.over(gathered.takeHeld(), wrap, { rows: Infinity });
      } else {
        joined++;
        const last = batch.last === true && waiting === 0;
        // Where the rows to pass by are the fewer, holding them instead is quicker and takes less memory.
        const canSwap = givesPairs(type) && batch.rows < built.rows / 2;
        const joinedSql = sql.whole(sides(build, built.sql, batch.sql), canSwap ? OTHER[build] : build);
        yield { sql: joinedSql, rows: givesPairs(type) ? Infinity : batch.rows, last };
      }
    }
    if (waiting > 0 || (joined === 0 && keepsBuild && built.rows > 0)) {
      yield* context.over(await gathered.seal(), wrap, { rows: Infinity, last: true });
    }
  } finally {
    gathered.release();
  }
}

async function* probeStore(sql: JoinSql, build: Side, store: Store, scope: Scope): Batches {
  const { batch, close } = scope.context.session.lend(store);
  try {
    yield* probe(sql, build, batch, scope);
  } finally {
    close();
  }
}

/** Gives true if the broadcast was one block in memory and has been joined. Else its rows are in the workspace. */
async function* joinBlock(
  sql: JoinSql,
  build: Side,
  workspace: Workspace,
  scope: Scope,
): AsyncGenerator<Batch, boolean> {
  let isFirst = true;
  let isJoined = false;
  for await (const built of scope.run(sql.join[build])) {
    isJoined = isFirst && built.last === true;
    isFirst = false;
    if (isJoined) yield* probe(sql, build, built, scope);
    else await workspace.addBatch(built);
  }
  return isJoined;
}

export async function* join(operator: Join, scope: Scope): Batches {
  const { context } = scope;
  const sql = new JoinSql(operator);
  const build = givesPairs(operator.type) ? operator.build : "right";
  const isBroadcast = operator[build].kind === "broadcast";
  const workspace = new Workspace(context, "join", typesOf(sql.columns[build]));
  let other: Workspace | undefined;
  try {
    if (isBroadcast && (yield* joinBlock(sql, build, workspace, scope))) return;
    const built = await (isBroadcast ? workspace.seal() : workspace.hold(scope.run(operator[build])));
    if (isBroadcast) checkFitsHeap(context, built.bytes, "A broadcast table");
    if (await workspace.fits(built)) return yield* probeStore(sql, build, built, scope);
    other = new Workspace(context, "join", typesOf(sql.columns[OTHER[build]]));
    const probed = await other.hold(
      await context.withStore(built, (relation) => probeInput(sql, build, relation, scope)),
    );
    yield* spilledJoin(workspace, sql, sides(build, built, probed), build);
  } finally {
    other?.release();
    workspace.release();
  }
}

// Fuses the operators between two exchanges into one node of the scheduler's graph.
import type { Settings } from "../../../config/conf.ts";
import { coalesce, sliceStart } from "../../../scheduler/coalesce.ts";
import {
  type BroadcastData,
  type Dependency,
  oneToOne,
  type RddNode,
  type Shuffle,
  wholeShuffle,
} from "../../../scheduler/lineage.ts";
import { planScan } from "../../../sources/plan-scan.ts";
import type { SqlContext } from "../../codegen/expression.ts";
import { literalSql } from "../../codegen/literal.ts";
import { columnName } from "../../codegen/sql-text.ts";
import { otherSide } from "../../optimize/join-types.ts";
import { rangeLength } from "../../optimize/properties.ts";
import type { Operator, ParentInput } from "../../runtime/steps.ts";
import type { Attribute, Subquery } from "../../tree/expression.ts";
import { nodesOfKind } from "../../tree/expressions.ts";
import type { InlineTable, LocalRelation } from "../../tree/plan.ts";
import { exchange, exchangeBehind, expressionsIn, isBroadcastJoin } from "../operators.ts";
import { partitioningOf, SINGLE } from "../partitioning.ts";
import type * as physical from "../physical.ts";
import type { PhysicalPlan } from "../physical.ts";
import { broadcastableSides, smallerOf } from "../plan-joins.ts";
import { firstRows } from "../planner.ts";
import { allEnded } from "../promises.ts";
import { columnsOf, Compiler } from "./compiler.ts";
import { lowerUnary } from "./unary.ts";

/** What a node reads. Asking for one runs whatever jobs must come first. */
export interface Upstream {
  readonly settings: Settings;
  readonly parallelism: number;
  readonly context: SqlContext;
  node(plan: PhysicalPlan): Promise<RddNode>;
  shuffle(plan: physical.Exchange): Promise<Shuffle>;
  broadcast(plan: physical.BroadcastExchange): Promise<BroadcastData>;
  /** Its value, as constant SQL. */
  subquery(subquery: Subquery): Promise<string>;
}

/** What an operator is called in the charts. The others are named only if they are all that a node does. */
const OPERATIONS: Partial<Record<PhysicalPlan["kind"], string>> = {
  range: "range",
  localScan: "local rows",
  fileScan: "scan",
  rddScan: "scan RDD",
  cacheScan: "scan cache",
  hashAggregate: "aggregate",
  join: "join",
  sort: "sort",
  window: "window",
  takeOrdered: "top-N",
  generate: "generate",
  sample: "sample",
  union: "union",
  coalesce: "coalesce",
};

export class NodeBuilder {
  readonly compiler: Compiler;
  readonly dependencies: Dependency[] = [];
  numPartitions = 1;
  splitData: ((partition: number) => unknown) | undefined;
  private readonly operations = new Set<string>();

  constructor(private readonly upstream: Upstream) {
    this.compiler = new Compiler(upstream.context);
  }

  get operation(): string {
    return [...this.operations].join(", ") || "read shuffle";
  }

  async lower(plan: PhysicalPlan): Promise<Operator> {
    const subqueries = nodesOfKind(expressionsIn(plan), "subquery");
    if (subqueries.length > 0) await this.define(subqueries);
    const operator = await this.operatorOf(plan);
    const operation = OPERATIONS[plan.kind];
    if (operation !== undefined && !(plan.kind === "sort" && plan.implied)) this.operations.add(operation);
    return operator;
  }

  async define(subqueries: readonly Subquery[]): Promise<void> {
    await allEnded(subqueries.map(async (each) => this.compiler.define(each, await this.upstream.subquery(each))));
  }

  private async operatorOf(plan: PhysicalPlan): Promise<Operator> {
    const columns = columnsOf(plan.output);
    switch (plan.kind) {
      case "range": {
        const { start, end, step } = plan.relation;
        this.numPartitions = rangeLength(plan.relation) === 0 ? 0 : plan.slices;
        return { kind: "range", name: columns[0]!.name, start, end, step, slices: plan.slices };
      }
      case "localScan":
        return this.localRows(plan);
      case "emptyRelation":
        this.numPartitions = 0;
        return { kind: "local", form: "sql", columns };
      case "fileScan": {
        const { source, partitions } = planScan(
          plan.relation,
          plan.output,
          plan.filters,
          this.upstream.settings,
          this.upstream.parallelism,
        );
        this.numPartitions = partitions.length;
        this.splitData = (partition) => partitions[partition];
        return { kind: "scan", source, columns };
      }
      case "cacheScan":
        return this.compiler.project(this.parent(await plan.cache.node(), plan.columns), plan.output);
      case "rddScan": {
        const input = this.parent(await plan.source.node(), plan.output);
        return plan.source.fields === undefined ? input : { ...input, kind: "values", fields: plan.source.fields };
      }
      case "union":
        return this.union(await allEnded(plan.children.map((child) => this.upstream.node(child))), plan.output);
      case "coalesce":
        return this.coalesced(await this.upstream.node(plan.child), plan.partitions, plan.output);
      case "join":
        return this.join(plan);
      case "queryStage":
        return this.lower(plan.plan);
      case "adaptive":
        return this.lower(plan.current);
      case "exchange":
      case "broadcastExchange":
      case "reusedExchange":
      case "shuffleRead":
        return this.exchanged(plan);
      case "localLimit":
        if (plan.child.kind !== "project") return lowerUnary(plan, await this.lower(plan.child), this.compiler);
        // Spark stops at the limit, so the rest of a batch must not reach a UDF or raise an error.
        return this.lower({ ...plan.child, child: firstRows(plan.child.child, plan.limit) });
      case "collectLimit":
        return lowerUnary(
          plan,
          await this.lower(inOnePartition(firstRows(plan.child, plan.offset + plan.limit))),
          this.compiler,
        );
      case "collectTail":
        return lowerUnary(
          plan,
          await this.lower(plan.eachPartition ? plan.child : inOnePartition(plan.child)),
          this.compiler,
        );
      case "takeOrdered":
        return lowerUnary(plan, await this.lower(plan.eachPartition ? plan.child : candidatesOf(plan)), this.compiler);
      default:
        return lowerUnary(plan, await this.lower(plan.child), this.compiler);
    }
  }

  private localRows({ relation, slices, output }: physical.LocalScan): Operator {
    if (relation.kind === "oneRow") {
      const input: Operator = { kind: "range", name: "one", start: 0n, end: 1n, step: 1n, slices };
      return { kind: "project", input, columns: [] };
    }
    const isPlain = relation.kind === "localRelation" && output.every(isPlainColumn);
    const rows = isPlain ? relation.rows : this.rowsAsSql(relation);
    const startOf = (partition: number): number => sliceStart(partition, slices, rows.length);
    this.numPartitions = slices;
    this.splitData = (partition) => rows.slice(startOf(partition), startOf(partition + 1));
    return { kind: "local", form: isPlain ? "values" : "sql", columns: columnsOf(output) };
  }

  private rowsAsSql(relation: InlineTable | LocalRelation): string[][] {
    if (relation.kind === "inlineTable") return relation.rows.map((row) => row.map((cell) => this.compiler.sql(cell)));
    return relation.rows.map((row) => row.map((value, index) => literalSql(value, relation.output[index]!.type)));
  }

  private narrow(dependency: Dependency, output: readonly Attribute[]): ParentInput {
    return { kind: "parent", dependency: this.dependencies.push(dependency) - 1, columns: columnsOf(output) };
  }

  private parent(node: RddNode, output: readonly Attribute[]): ParentInput {
    this.numPartitions = node.numPartitions;
    return this.narrow(oneToOne(node), output);
  }

  private union(parents: readonly RddNode[], output: readonly Attribute[]): Operator {
    this.numPartitions = 0;
    const inputs = parents.map((parent) => {
      const first = this.numPartitions;
      const partitionsOf = (partition: number): number[] =>
        partition >= first && partition < first + parent.numPartitions ? [partition - first] : [];
      this.numPartitions += parent.numPartitions;
      return this.narrow({ kind: "narrow", parent, partitionsOf }, output);
    });
    return { kind: "concat", inputs, columns: columnsOf(output) };
  }

  private coalesced(parent: RddNode, partitions: number, output: readonly Attribute[]): Operator {
    if (partitions === 1) {
      // The plan above counts on exactly one partition, even if there were none.
      const all = Array.from({ length: parent.numPartitions }, (_, partition) => partition);
      this.numPartitions = 1;
      return this.narrow({ kind: "narrow", parent, partitionsOf: () => all }, output);
    }
    const { numPartitions, dependency } = coalesce(parent, partitions);
    this.numPartitions = numPartitions;
    return this.narrow(dependency, output);
  }

  private async exchanged(plan: PhysicalPlan): Promise<Operator> {
    const source = exchangeBehind(plan)!;
    const columns = columnsOf(plan.output);
    if (source.kind === "broadcastExchange") {
      return { kind: "broadcast", data: await this.upstream.broadcast(source), columns };
    }
    const shuffle = await this.upstream.shuffle(source);
    const ranges = plan.kind === "shuffleRead" ? plan.ranges : undefined;
    const dependency: Dependency =
      ranges === undefined ? wholeShuffle(shuffle) : { kind: "shuffle", shuffle, rangeOf: (index) => ranges[index]! };
    this.numPartitions = ranges?.length ?? shuffle.numPartitions;
    return { kind: "shuffle", dependency: this.dependencies.push(dependency) - 1, columns };
  }

  private async join(plan: physical.Join): Promise<Operator> {
    const [left, right] = await this.joinInputs(plan);
    const { compiler } = this;
    const type = plan.joinType === "cross" ? "inner" : plan.joinType;
    return {
      kind: "join",
      type: plan.nullAware ? "nullAwareAnti" : type,
      left,
      right,
      keys: plan.keys.map((key) => ({
        left: compiler.sql(key.left),
        right: compiler.sql(key.right),
        type: key.left.type,
        nullSafe: key.nullSafe,
      })),
      condition: plan.condition === undefined ? null : compiler.sql(plan.condition),
      build: plan.strategy === "sortMerge" || plan.strategy === "cartesian" ? smallerOf(plan)! : plan.build,
      ...(type === "existence" && { exists: columnName(plan.output.at(-1)!.id) }),
    };
  }

  private async joinInputs(plan: physical.Join): Promise<[Operator, Operator]> {
    if (plan.strategy === "cartesian") {
      const [left, right] = await allEnded([this.upstream.node(plan.left), this.upstream.node(plan.right)]);
      const width = right.numPartitions;
      this.numPartitions = left.numPartitions * width;
      return [
        this.narrow({ kind: "narrow", parent: left, partitionsOf: (at) => [Math.floor(at / width)] }, plan.left.output),
        this.narrow({ kind: "narrow", parent: right, partitionsOf: (at) => [at % width] }, plan.right.output),
      ];
    }
    const sides = { left: plan.left, right: plan.right };
    if (isBroadcastJoin(plan) && !broadcastableSides(plan.joinType).includes(plan.build)) {
      // Which broadcast rows found no match is known only to a task that has seen all of the other side.
      const child = plan[otherSide(plan.build)];
      sides[otherSide(plan.build)] = { kind: "coalesce", child, partitions: 1, output: child.output };
    }
    return allEnded([this.lower(sides.left), this.lower(sides.right)]);
  }
}

/** Whether its constants are already the JavaScript values that users get. */
export function isPlainColumn({ type }: Attribute): boolean {
  return ["null", "boolean", "byte", "short", "integer", "double", "string"].includes(type.kind);
}

function inOnePartition(plan: PhysicalPlan): PhysicalPlan {
  return partitioningOf(plan).kind === "single" ? plan : exchange(plan, SINGLE);
}

/** The top rows of each partition, together in one. */
function candidatesOf(plan: physical.TakeOrdered): PhysicalPlan {
  return partitioningOf(plan.child).kind === "single" ? plan.child : exchange(topOfEach(plan), SINGLE);
}

export function topOfEach(plan: physical.TakeOrdered): physical.TakeOrdered {
  const { output } = plan.child;
  return { ...plan, offset: 0, limit: plan.offset + plan.limit, list: output, output, eachPartition: true };
}

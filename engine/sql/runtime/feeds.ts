// The table function through which DuckDB reads pages, straight from where they lie.
import { type DuckDBConnection, DuckDBTableFunction, type DuckDBType } from "@duckdb/node-api";
import * as api from "@duckdb/node-api";
import duckdb from "@duckdb/node-bindings";
import { type DataType, INTEGER } from "../types/data-type.ts";
import { duckField } from "../types/duck-type.ts";
import { writeVector } from "./pages/native.ts";
import type { Page } from "./pages/page.ts";
import { fillPages } from "./pages/rearrange.ts";
import type { Store } from "./pages/store.ts";

function struct(fields: readonly DuckDBType[]): DuckDBType {
  return api.STRUCT(Object.fromEntries(fields.map((type, index) => [duckField(index), type])));
}

/** `duckType`, as the client's objects. */
function nativeType(type: DataType): DuckDBType {
  switch (type.kind) {
    case "boolean":
      return api.BOOLEAN;
    case "byte":
      return api.TINYINT;
    case "short":
      return api.SMALLINT;
    case "null":
    case "integer":
    case "yearMonthInterval":
      return api.INTEGER;
    case "long":
    case "dayTimeInterval":
      return api.BIGINT;
    case "float":
      return api.FLOAT;
    case "double":
      return api.DOUBLE;
    case "decimal":
      return api.DECIMAL(type.precision, type.scale);
    case "string":
      return api.VARCHAR;
    case "binary":
      return api.BLOB;
    case "date":
      return api.DATE;
    case "timestamp":
    case "timestampNtz":
      return api.TIMESTAMP;
    case "calendarInterval":
      return struct([api.INTEGER, api.INTEGER, api.BIGINT]);
    case "array":
      return api.LIST(nativeType(type.element));
    case "map":
      return api.MAP(nativeType(type.key), nativeType(type.value));
    case "struct":
      return struct(type.fields.length === 0 ? [api.INTEGER] : type.fields.map((member) => nativeType(member.type)));
  }
}

export interface Feed {
  readonly store: Store;
  /** Gets what reading threw, since DuckDB would pass on only its message. */
  readonly onFailure: (error: unknown) => void;
}

interface Scan {
  readonly feed: Feed;
  readonly pages: Iterator<Page>;
  readonly columns: readonly number[];
}

function fill({ pages, columns }: Scan, chunk: duckdb.DataChunk): void {
  const next = pages.next();
  if (next.done) return duckdb.data_chunk_set_size(chunk, 0);
  const { rows, vectors } = next.value;
  duckdb.data_chunk_set_size(chunk, rows);
  columns.forEach((column, index) => {
    const target = duckdb.data_chunk_get_vector(chunk, index);
    const vector = vectors[column];
    if (vector === undefined) duckdb.copy_data_to_vector(target, 0, new ArrayBuffer(rows * 4), 0, rows * 4);
    else writeVector(target, vector);
  });
}

export class Feeds {
  private readonly feeds = new Map<number, Feed>();
  private nextId = 0;

  constructor(connection: DuckDBConnection) {
    connection.registerTableFunction(
      DuckDBTableFunction.create({
        name: "_feed",
        parameterTypes: [api.DOUBLE],
        supportsProjectionPushdown: true,
        bindFunction: (info) => {
          const id = Number(info.getParameter(0));
          const { types, rows } = this.get(id).store;
          const columns = types.length === 0 ? [INTEGER] : types;
          columns.forEach((type, index) => info.addResultColumn(`_${index}`, nativeType(type)));
          info.setCardinality(rows, true);
          // An id, not the store: DuckDB lets go of its data only some time after a statement.
          info.setBindData({ id });
        },
        initFunction: (info) => {
          const feed = this.get((info.bindData as { id: number }).id);
          const pages = fillPages(feed.store.pages())[Symbol.iterator]();
          info.setInitData({ feed, pages, columns: info.getColumnIndexes() } satisfies Scan);
        },
        mainFunction: (info, output) => {
          const scan = info.initData as Scan;
          try {
            fill(scan, output.chunk);
          } catch (error) {
            scan.feed.onFailure(error);
            throw error;
          }
        },
      }),
    );
  }

  get size(): number {
    return this.feeds.size;
  }

  open(feed: Feed): { sql: string; close: () => void } {
    const id = this.nextId++;
    this.feeds.set(id, feed);
    return { sql: `FROM _feed(${id})`, close: () => this.feeds.delete(id) };
  }

  private get(id: number): Feed {
    const feed = this.feeds.get(id);
    if (feed === undefined) throw new Error("A batch was read after its time.");
    return feed;
  }
}

// DataFrames are built on RDDs, so the way back is added from here, as PySpark adds it.
import type { GivenSchema } from "./dataframe/create.ts";
import type { DataFrame } from "./dataframe/dataframe.ts";
import { RDD } from "./rdd/rdd.ts";
import { SparkSession } from "./spark-session.ts";

declare module "./rdd/rdd.ts" {
  interface RDD<T> {
    /** A DataFrame of these arrays or objects. `schema` is DDL, or only names, or left to be inferred. */
    toDF(this: RDD<T>, schema?: GivenSchema | { readonly schema?: GivenSchema }): DataFrame;
  }
}

RDD.prototype.toDF = function toDF(schema) {
  return SparkSession.active().createDataFrame(this, schema);
};

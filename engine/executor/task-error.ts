import { inspect } from "node:util";
import { SparkError } from "../errors.ts";
import { formatBytes } from "../events/format.ts";
import type { TaskError } from "./protocol.ts";

export function toTaskError(error: unknown): TaskError {
  if (!(error instanceof Error)) {
    const message = typeof error === "string" ? error : inspect(error);
    return { name: "Error", message, stack: "", errorClass: null, position: undefined };
  }
  const { errorClass = null, position } = error instanceof SparkError ? error : {};
  return { name: error.name, message: error.message, stack: error.stack ?? "", errorClass, position };
}

/** An error with a class of Spark's stands for itself. Any other is wrapped in `summary`, as Spark does. */
export function fromTaskError({ name, message, stack, errorClass, position }: TaskError, summary: string): SparkError {
  const error =
    errorClass === null
      ? new SparkError(null, `Job aborted due to stage failure: ${summary}: ${name}: ${message}`, { position })
      : new SparkError(errorClass, message.replace(`[${errorClass}] `, ""), { name, position });
  const frames = stack.split("\n").filter((line) => /^\s+at /.test(line));
  error.stack = [`${error.name}: ${error.message}`, ...frames].join("\n");
  return error;
}

export function resultTooLarge(size: number, limit: number): SparkError {
  return new SparkError(
    null,
    `Total size of serialized results (${formatBytes(size)} so far) is bigger than spark.driver.maxResultSize ` +
      `(${formatBytes(limit)}). Take fewer rows, or write them to files.`,
  );
}

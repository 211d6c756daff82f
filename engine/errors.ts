/** A place in SQL text, as offsets into it. */
export interface SqlPosition {
  readonly sql: string;
  readonly start: number;
  readonly end: number;
}

export interface SparkErrorOptions {
  /** Spark's exception name, such as "AnalysisException". */
  readonly name?: string;
  readonly position?: SqlPosition | undefined;
  readonly cause?: unknown;
}

/** An error of the engine's. Its message opens with its class in brackets, as Spark's do. */
export class SparkError extends Error {
  readonly errorClass: string | null;
  readonly position: SqlPosition | undefined;

  constructor(errorClass: string | null, message: string, options: SparkErrorOptions = {}) {
    super(
      errorClass === null ? message : `[${errorClass}] ${message}`,
      "cause" in options ? { cause: options.cause } : {},
    );
    this.name = options.name ?? "SparkException";
    this.errorClass = errorClass;
    this.position = options.position;
  }
}

export function illegalArgument(message: string): SparkError {
  return new SparkError(null, message, { name: "IllegalArgumentException" });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A place in a text, counted from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export function positionAt(text: string, offset: number): Position {
  const lines = text.slice(0, offset).split("\n");
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}

export function offsetAt(text: string, { line, column }: Position): number {
  let offset = 0;
  for (let passed = 1; passed < line; passed++) offset = text.indexOf("\n", offset) + 1;
  return offset + column - 1;
}

const positions = new WeakMap<Error, Position>();

/** Marks an error that is about a place in a cell but was not thrown from there, so has no frame for it. */
export function placed<E>(error: E, position: Position): E {
  if (error instanceof Error) positions.set(error, position);
  return error;
}

export function placeOfError(error: Error): Position | undefined {
  return positions.get(error);
}

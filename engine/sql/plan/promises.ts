/** Like `Promise.all`, but it waits for all of them even if one fails, so that no job outlives its query. */
export async function allEnded<const T extends readonly unknown[]>(
  work: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** Does each piece of work once. A failure is forgotten, so that a query that was stopped can run again. */
export class Once<Key, Value> {
  private readonly started = new Map<Key, Promise<Value>>();

  get(key: Key, work: () => Promise<Value>): Promise<Value> {
    let result = this.started.get(key);
    if (result === undefined) {
      result = work();
      this.started.set(key, result);
      result.catch(() => this.started.delete(key));
    }
    return result;
  }
}

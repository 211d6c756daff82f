type CleanUp = () => void | Promise<void>;

/** What must be undone when a piece of work ends, however it ends. */
export class CleanUps {
  private pending: CleanUp[] | null = [];

  /** Work that outlasts its own end, as a killed task's can, is undone at once. */
  add(cleanUp: CleanUp): void {
    if (this.pending === null) void attempt(cleanUp);
    else this.pending.push(cleanUp);
  }

  async run(): Promise<void> {
    for (let cleanUp = this.pending?.pop(); cleanUp; cleanUp = this.pending?.pop()) await attempt(cleanUp);
    this.pending = null;
  }
}

// One failure must not keep the others from releasing their locks and memory.
async function attempt(cleanUp: CleanUp): Promise<void> {
  try {
    await cleanUp();
  } catch (error) {
    console.error("WARN A task's clean-up failed:", error);
  }
}

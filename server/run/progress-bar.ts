import type { EngineEvent } from "../../engine/events/events.ts";

/** Stages quicker than this are never drawn, as in Spark's console. */
const REDRAW_MS = 200;

interface Stage {
  readonly total: number;
  done: number;
  running: number;
}

/** Spark's one-line bar for the running stages, on a terminal's stderr. */
export class ProgressBar {
  private readonly stages = new Map<number, Stage>();
  private readonly tasks = new Map<number, Stage>();
  private readonly draw = process.stderr.write.bind(process.stderr);
  private isDrawn = false;
  private isMidLine = false;

  constructor() {
    setInterval(() => this.redraw(), REDRAW_MS).unref();
    // Whatever else is written takes the bar's line.
    for (const stream of [process.stdout, process.stderr].filter(({ isTTY }) => isTTY)) {
      const write = stream.write.bind(stream) as (...inputs: unknown[]) => boolean;
      stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
        this.erase();
        if (chunk.length > 0) this.isMidLine = !String(chunk).endsWith("\n");
        return write(chunk, ...rest);
      };
    }
  }

  add(event: EngineEvent): void {
    if (event.type === "stageSubmitted") {
      this.stages.set(event.stageId, { total: event.numTasks, done: 0, running: 0 });
    } else if (event.type === "stageEnded") {
      this.stages.delete(event.stageId);
      if (this.stages.size === 0) this.erase();
    } else if (event.type === "taskStarted") {
      const stage = this.stages.get(event.stageId);
      if (stage) this.tasks.set(event.taskId, stage);
      if (stage) stage.running++;
    } else if (event.type === "taskEnded") {
      const stage = this.tasks.get(event.taskId);
      this.tasks.delete(event.taskId);
      if (stage) stage.running--;
      if (stage && event.outcome === "succeeded") stage.done++;
    }
  }

  private redraw(): void {
    if (this.stages.size === 0 || this.isMidLine) return;
    const shown = [...this.stages].slice(0, 3);
    const width = Math.floor((Math.min(process.stderr.columns || 80, 120) - 1) / shown.length);
    this.draw(`\r${shown.map(([id, stage]) => bar(id, stage, width)).join("")}\x1b[K`);
    this.isDrawn = true;
  }

  private erase(): void {
    if (this.isDrawn) this.draw("\r\x1b[K");
    this.isDrawn = false;
  }
}

function bar(id: number, { total, done, running }: Stage, width: number): string {
  const [head, tail] = [`[Stage ${id}:`, `(${done} + ${running}) / ${total}]`];
  const room = Math.max(1, width - head.length - tail.length);
  const filled = "=".repeat(Math.floor(((room - 1) * done) / Math.max(1, total)));
  return (head + `${filled}>`.padEnd(room) + tail).slice(0, width);
}

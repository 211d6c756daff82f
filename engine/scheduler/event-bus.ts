import type { EngineEvent, EventBody } from "../events/events.ts";

type Listener = (event: EngineEvent) => void;

/** Numbers and times an application's events, and gives each to every listener in that order. */
export class EventBus {
  private readonly listeners = new Set<Listener>();
  private seq = 0;

  subscribe(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  emit(body: EventBody): void {
    const event = { ...body, seq: this.seq++, time: performance.timeOrigin + performance.now() };
    for (const listener of this.listeners) listener(event);
  }
}

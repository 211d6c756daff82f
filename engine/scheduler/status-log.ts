import type { EngineEvent } from "../events/events.ts";
import { type EngineState, reduce } from "../events/state/index.ts";
import { initialStatus } from "../events/status/index.ts";
import type { EventBus } from "./event-bus.ts";

/** Reducing is cheapest in batches, so events wait here until they are asked about or this many. */
const MOST_WAITING = 2048;

/** The driver's own view of its events, by the reducers that the charts use. */
export class StatusLog {
  private reduced: EngineState = initialStatus;
  private waiting: EngineEvent[] = [];

  constructor(events: EventBus) {
    events.subscribe((event) => {
      if (this.waiting.push(event) >= MOST_WAITING) this.state();
    });
  }

  state(): EngineState {
    return (this.reduced = reduce(this.reduced, this.waiting.splice(0)));
  }
}

import type { EngineEvent } from "../events/events.ts";

/** What the program around the engine gives to every session that starts in this process. */
export interface Host {
  /** Settings from the notebook or the command line. A builder's own come on top. */
  readonly conf: Readonly<Record<string, string>>;
  onEvent(event: EngineEvent): void;
}

let host: Host = { conf: {}, onEvent: () => {} };

export function setHost(next: Host): void {
  host = next;
}

export function currentHost(): Host {
  return host;
}

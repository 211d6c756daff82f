import { type FromServer, HEARTBEAT_INTERVAL, type ToServer } from "../../../engine/events/socket-protocol.ts";

const FIRST_RETRY = 250;
const SLOWEST_RETRY = 2000;
const LONGEST_SILENCE = 3 * HEARTBEAT_INTERVAL;

export interface SocketListener {
  onMessage(message: FromServer): void;
  onLost(): void;
}

/** A WebSocket that connects again whenever it closes or falls silent. */
export class Socket {
  private current: WebSocket | undefined;
  private timer: number | undefined;
  private retry = FIRST_RETRY;

  constructor(
    private readonly url: string,
    private readonly listener: SocketListener,
  ) {
    this.connect();
  }

  send(message: ToServer): void {
    this.current?.send(JSON.stringify(message));
  }

  close(): void {
    window.clearTimeout(this.timer);
    this.current?.close();
    this.current = undefined;
  }

  private connect(): void {
    const socket = new WebSocket(this.url);
    this.current = socket;
    this.expectSoon();
    socket.addEventListener("message", ({ data }: MessageEvent<string>) => {
      if (socket !== this.current) return;
      this.retry = FIRST_RETRY;
      this.expectSoon();
      this.listener.onMessage(JSON.parse(data) as FromServer);
    });
    socket.addEventListener("close", () => {
      if (socket === this.current) this.reconnect();
    });
  }

  private expectSoon(): void {
    window.clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.reconnect(), LONGEST_SILENCE);
  }

  private reconnect(): void {
    this.close();
    this.timer = window.setTimeout(() => this.connect(), this.retry);
    this.retry = Math.min(2 * this.retry, SLOWEST_RETRY);
    this.listener.onLost();
  }
}

// Joins one WebSocket to its notebook.
import type { WebSocket } from "ws";
import { messageOf } from "../../engine/errors.ts";
import { type FromServer, HEARTBEAT_INTERVAL } from "../../engine/events/socket-protocol.ts";
import type { OpenNotebook, Tab } from "../notebook/open-notebook.ts";
import type { Workspace } from "../notebook/workspace.ts";
import { parseMessage, toServer } from "./messages.ts";

/** Room for an edit that holds the longest cell twice. */
export const MAX_MESSAGE_BYTES = 16 * 2 ** 20;
/** A tab that falls this far behind is dropped, and catches up from a snapshot. */
const MAX_BACKLOG_BYTES = 256 * 2 ** 20;

export async function connect(socket: WebSocket, url: URL, workspace: Workspace): Promise<void> {
  // ws closes the socket itself after a protocol error, such as an oversized message.
  socket.on("error", () => {});
  const reply = (message: FromServer): void => socket.send(JSON.stringify(message));

  let notebook: OpenNotebook;
  try {
    notebook = await workspace.open(url.searchParams.get("notebook") ?? "");
  } catch (error) {
    reply({ type: "cannotOpen", message: messageOf(error) });
    return socket.close();
  }
  if (socket.readyState !== socket.OPEN) return;

  const tab: Tab = {
    id: url.searchParams.get("tab") ?? "",
    send: (json) => (socket.bufferedAmount > MAX_BACKLOG_BYTES ? socket.terminate() : socket.send(json)),
  };
  const heartbeat = setInterval(() => reply({ type: "heartbeat" }), HEARTBEAT_INTERVAL);
  socket.on("message", (data: Buffer) => {
    try {
      notebook.receive(tab, parseMessage(toServer, data.toString()));
    } catch (error) {
      reply({ type: "refused", message: messageOf(error) });
    }
  });
  socket.on("close", () => {
    clearInterval(heartbeat);
    notebook.detach(tab);
  });
  notebook.attach(tab);
}

import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import type { Duplex } from "node:stream";
import { WebSocketServer } from "ws";
import { messageOf } from "../../engine/errors.ts";
import type { Workspace } from "../notebook/workspace.ts";
import { Refusal } from "../refusal.ts";
import { Access, isWildcard } from "./access.ts";
import { notebooksHandler } from "./api.ts";
import { pageHandler } from "./page.ts";
import { connect, MAX_MESSAGE_BYTES } from "./socket.ts";

export interface ServerOptions {
  readonly host: string;
  readonly port: number;
  /** Where the exported page is. */
  readonly pageFolder: string;
}

export interface RunningServer {
  /** The address to open, with the token. */
  readonly url: string;
  close(): void;
}

/** Serves the page, the folder's listing and the notebooks' sockets on one port. */
export async function listen(workspace: Workspace, { host, port, pageFolder }: ServerOptions): Promise<RunningServer> {
  const access = new Access(host);
  const page = pageHandler(pageFolder);
  const notebooks = notebooksHandler(workspace.folder);
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeader("X-Content-Type-Options", "nosniff");
    response.setHeader("Referrer-Policy", "same-origin");
    response.setHeader("Cross-Origin-Resource-Policy", "same-origin");
    try {
      const url = access.admit(request);
      if (url.searchParams.has("token")) response.setHeader("Set-Cookie", access.cookie(request));
      await (url.pathname === "/api/notebooks" ? notebooks : page)(request, response, url);
    } catch (error) {
      if (response.headersSent) return void response.destroy();
      response.writeHead(statusOf(error), { "Content-Type": "text/plain; charset=utf-8", Connection: "close" });
      response.end(messageOf(error));
    }
  }

  function upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    stream.on("error", () => stream.destroy());
    try {
      const url = access.admit(request);
      if (url.pathname !== "/socket") throw new Refusal(404, "There is no socket here.");
      sockets.handleUpgrade(request, stream, head, (socket) => void connect(socket, url, workspace));
    } catch (error) {
      const status = statusOf(error);
      stream.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () => stream.destroy());
    }
  }

  const server = createServer((request, response) => void respond(request, response)).on("upgrade", upgrade);
  await once(server.listen(port, host), "listening");

  const name = isWildcard(host) ? "localhost" : host;
  const authority = `${isIPv6(name) ? `[${name}]` : name}:${(server.address() as AddressInfo).port}`;
  return {
    url: `http://${authority}/?token=${access.token}`,
    close() {
      server.close();
      server.closeAllConnections();
      for (const socket of sockets.clients) socket.terminate();
    },
  };
}

function statusOf(error: unknown): number {
  return error instanceof Refusal ? error.status : 500;
}

// /api/notebooks lists the folder's notebooks and creates new ones.
import type { IncomingMessage } from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { newCell } from "../../engine/events/notebook/document.ts";
import type { FolderListing } from "../../engine/events/socket-protocol.ts";
import type { Folder } from "../notebook/folder.ts";
import { Refusal } from "../refusal.ts";
import { createWelcome } from "../welcome/create.ts";
import { newNotebook, parseMessage } from "./messages.ts";
import type { Handler } from "./page.ts";

const MAX_BODY_BYTES = 4096;

export function notebooksHandler(folder: Folder): Handler {
  return async (request, response) => {
    const answer = request.method === "POST" ? { name: await create(folder, request) } : await list(folder);
    response.writeHead(200, { "Content-Type": "application/json", "Cache-Control": "no-store" });
    response.end(JSON.stringify(answer));
  };
}

async function list(folder: Folder): Promise<FolderListing> {
  return { folder: path.basename(folder.root), notebooks: await folder.list() };
}

async function create(folder: Folder, request: IncomingMessage): Promise<string> {
  if (!(Number(request.headers["content-length"]) <= MAX_BODY_BYTES)) {
    throw new Refusal(413, `A request must state its length, of at most ${MAX_BODY_BYTES} bytes.`);
  }
  const wanted = parseMessage(newNotebook, await text(request));
  if (wanted.template === "welcome") return createWelcome(folder);
  return folder.create(wanted.title, { cells: [newCell("typescript")], conf: {} });
}

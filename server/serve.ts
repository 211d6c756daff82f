// `spillway [folder]`
import { fileURLToPath } from "node:url";
import { removeLeftovers } from "./driver/scratch.ts";
import { isLoopback } from "./http/access.ts";
import { listen, type RunningServer } from "./http/server.ts";
import { Folder } from "./notebook/folder.ts";
import { Workspace } from "./notebook/workspace.ts";
import { hasCode } from "./refusal.ts";
import { createWelcome } from "./welcome/create.ts";

const USUAL_PORT = 4141;

export interface ServeOptions {
  readonly host: string;
  readonly port?: number;
  readonly open: boolean;
}

/** Serves until the process is told to end. Then it saves, and ends every driver. */
export async function serve(path: string, options: ServeOptions): Promise<void> {
  const told = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
  });
  const folder = await Folder.at(path);
  const workspace = new Workspace(folder);
  const latest = (await folder.list())[0] ?? (await createWelcome(folder));
  const server = await listenOnFreePort(workspace, options);

  console.log(`Spillway is serving ${folder.root}\n\n  ${server.url}\n\nPress Ctrl+C to stop.`);
  if (!isLoopback(options.host)) {
    console.warn("Traffic is not encrypted, and whoever learns this address can run code as you.");
  }
  if (options.open) void openBrowser(server.url);
  // Its driver starts while the browser does. If it cannot be opened, the page says why.
  const preparing = Promise.allSettled([workspace.open(latest), removeLeftovers()]);

  await told;
  server.close();
  await Promise.all([workspace.close(), preparing]);
}

async function listenOnFreePort(workspace: Workspace, { host, port }: ServeOptions): Promise<RunningServer> {
  const pageFolder = fileURLToPath(new URL("page", import.meta.url));
  try {
    return await listen(workspace, { host, port: port ?? USUAL_PORT, pageFolder });
  } catch (error) {
    if (!hasCode(error, "EADDRINUSE")) throw error;
    if (port !== undefined) throw new Error(`Port ${port} is in use. Choose another with --port.`, { cause: error });
    return listen(workspace, { host, port: 0, pageFolder });
  }
}

async function openBrowser(url: string): Promise<void> {
  const { default: open } = await import("open");
  await open(url).catch(() => console.warn("No browser could be opened. Open the address above in yours."));
}

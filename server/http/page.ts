// Serves the exported page.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import path from "node:path";
import sirv from "sirv";
import { Refusal } from "../refusal.ts";

export type Handler = (request: IncomingMessage, response: ServerResponse, url: URL) => Promise<void>;

export function pageHandler(folder: string): Handler {
  // `dev` looks files up at each request, so that a build under a running server cannot crash it.
  const assets = sirv(folder, { dev: true, etag: true, extensions: [] });
  return async (request, response, url) => {
    if (url.pathname !== "/") {
      response.setHeader("Content-Security-Policy", contentSecurityPolicy("", url));
      return assets(request, response);
    }
    const html = await readFile(path.join(folder, "index.html"), "utf8").catch(() => {
      throw new Refusal(500, "The page has not been built. Start Spillway with npm start.");
    });
    response.writeHead(200, {
      "Content-Type": "text/html; charset=utf-8",
      "Content-Security-Policy": contentSecurityPolicy(html, url),
      "Cache-Control": "no-store",
    });
    response.end(html);
  };
}

/** Only the page's own scripts run: its files, and by their hashes those that Next.js puts inline. */
export function contentSecurityPolicy(html: string, url: URL): string {
  const hashes = Array.from(html.matchAll(/<script[^>]*>([^]*?)<\/script>/g), ([, script = ""]) => script)
    .filter((script) => script !== "")
    .map((script) => `'sha256-${createHash("sha256").update(script).digest("base64")}'`);
  return [
    "default-src 'none'",
    ["script-src 'self'", ...hashes].join(" "),
    // Monaco positions its lines with style attributes.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self'",
    `connect-src 'self' ws://${url.host}`,
    "worker-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}

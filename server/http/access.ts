import { randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { hostname } from "node:os";
import { Refusal } from "../refusal.ts";

const LOOPBACK = ["localhost", "127.0.0.1", "::1"];

export function isWildcard(host: string): boolean {
  return host === "0.0.0.0" || host === "::";
}

export function isLoopback(host: string): boolean {
  return LOOPBACK.includes(host);
}

/** Decides who may use the server, for HTTP and WebSocket alike. */
export class Access {
  readonly token = randomBytes(24).toString("hex");

  constructor(private readonly host: string) {}

  /** Returns the request's address, or throws a Refusal. */
  admit(request: IncomingMessage): URL {
    const { host = "", origin } = request.headers;
    const address = `http://${host}${request.url}`;
    const url = /^[\w.:[\]-]+$/.test(host) && URL.canParse(address) ? new URL(address) : undefined;
    // A name that someone else controls can be pointed at this machine, which makes their page same-origin.
    if (url === undefined || !this.isOwnName(url.hostname.replace(/^\[|\]$/g, ""))) {
      throw new Refusal(403, "Spillway does not answer to this host name.");
    }
    if (origin !== undefined && origin !== url.origin) throw new Refusal(403, "Other sites cannot use Spillway.");
    if (!this.tokensIn(request, url).some((token) => this.isToken(token))) {
      throw new Refusal(401, "Open the address that Spillway printed when it started: it holds the token.");
    }
    return url;
  }

  /** The Set-Cookie value that admits a browser from now on. */
  cookie(request: IncomingMessage): string {
    return `${cookieName(request)}=${this.token}; Path=/; HttpOnly; SameSite=Lax`;
  }

  private isOwnName(name: string): boolean {
    if (isLoopback(name) || name === this.host.toLowerCase()) return true;
    return isWildcard(this.host) && (isIP(name) !== 0 || name === hostname().toLowerCase());
  }

  private tokensIn(request: IncomingMessage, url: URL): string[] {
    const prefix = `${cookieName(request)}=`;
    const cookies = (request.headers.cookie ?? "").split(/;\s*/).filter((cookie) => cookie.startsWith(prefix));
    return [...url.searchParams.getAll("token"), ...cookies.map((cookie) => cookie.slice(prefix.length))];
  }

  private isToken(candidate: string): boolean {
    const bytes = Buffer.from(candidate);
    return bytes.length === this.token.length && timingSafeEqual(bytes, Buffer.from(this.token));
  }
}

/** Cookies ignore ports, so each server's has its own name. */
function cookieName(request: IncomingMessage): string {
  return `spillway-${request.socket.localPort}`;
}

import { fileURLToPath } from "node:url";

/** The query parameter on the URL of each module of the user's own. */
export const VERSION = "spillway-version";

export function localFileOf(url: string): string | null {
  return url.startsWith("file:") && url.includes(`${VERSION}=`) ? fileURLToPath(url) : null;
}

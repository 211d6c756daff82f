// URLs as Java's URI reads them. JavaScript's URL would normalise them.
import { SparkError } from "../../../errors.ts";
import { giving } from "./routine.ts";

const URI = /^(?:([a-z][a-z\d+.-]*):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#([^#]*))?$/i;
const AUTHORITY = /^(?:([^@]*)@)?(\[[\da-f:.]+\]|[a-z\d.-]+)(?::\d*)?$/i;
const ILLEGAL = /[\s"<>\\^`{|}]|%(?![\da-f]{2})|^:/i;

function urlPart(strict: boolean, url: string, part: string, key?: string): string | undefined {
  const match = ILLEGAL.test(url) ? null : URI.exec(url);
  if (match === null) {
    if (strict)
      throw new SparkError("INVALID_URL", `The url is invalid: ${url}. Use \`try_parse_url\` to get NULL instead.`);
    return undefined;
  }
  const [, scheme, authority, path, query, fragment] = match;
  const isOpaque = scheme !== undefined && url[scheme.length + 1] !== "/";
  if (isOpaque && part !== "PROTOCOL" && part !== "REF") return undefined;
  if (key !== undefined) {
    const pair = part === "QUERY" ? query?.split("&").find((entry) => entry.startsWith(`${key}=`)) : undefined;
    return pair?.slice(key.length + 1);
  }
  const [, user, host] = AUTHORITY.exec(authority ?? "") ?? [];
  const file = query === undefined ? path : `${path}?${query}`;
  const parts = {
    PROTOCOL: scheme,
    AUTHORITY: authority || undefined,
    USERINFO: user,
    HOST: host,
    PATH: path,
    QUERY: query,
    FILE: file,
    REF: fragment,
  };
  return Object.entries(parts).find(([name]) => name === part)?.[1];
}

function urlDecode(text: string, strict: boolean): string | null {
  if (/%(?![\da-f]{2})/i.test(text)) {
    if (strict) throw new SparkError("CANNOT_DECODE_URL", `The provided URL cannot be decoded: ${text}.`);
    return null;
  }
  return text
    .replaceAll("+", " ")
    .replaceAll(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
}

export const URL_ROUTINES = {
  urlPart: giving("text", urlPart),
  urlEncode: giving("text", (text: string) => new URLSearchParams([["", text]]).toString().slice(1)),
  urlDecode: giving("text", urlDecode),
};

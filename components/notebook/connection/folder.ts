import type { FolderListing, NewNotebook } from "../../../engine/events/socket-protocol.ts";

async function request<Answer>(init?: RequestInit): Promise<Answer> {
  const response = await fetch("/api/notebooks", init).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Answer;
}

export function listFolder(): Promise<FolderListing> {
  return request();
}

export async function createNotebook(wanted: NewNotebook): Promise<string> {
  const { name } = await request<{ name: string }>({ method: "POST", body: JSON.stringify(wanted) });
  return name;
}

export function addressOf(name: string): string {
  return `/?${new URLSearchParams({ notebook: name })}`;
}

export function titleOf(name: string): string {
  return name.replace(/\.ipynb$/, "");
}

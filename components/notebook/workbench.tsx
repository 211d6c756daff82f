import { type ReactNode, useEffect, useState } from "react";
import { Banner } from "./banners.tsx";
import { addressOf, createNotebook, listFolder, titleOf } from "./connection/folder.ts";
import { NotebookPage, type NotebookPageProps } from "./notebook-page.tsx";

/** The notebook that the address names, or else the one last worked on. */
async function chooseNotebook(): Promise<NotebookPageProps> {
  const { folder, notebooks } = await listFolder();
  const named = new URLSearchParams(location.search).get("notebook");
  const name = named ?? notebooks[0] ?? (await createNotebook({ template: "welcome" }));
  // This also takes the token out of the address. A cookie holds it from here on.
  history.replaceState(null, "", addressOf(name));
  document.title = `${titleOf(name)} · Spillway`;
  return { folder, name };
}

export default function Workbench(): ReactNode {
  const [chosen, setChosen] = useState<NotebookPageProps | Error>();
  useEffect(() => void chooseNotebook().then(setChosen, setChosen), []);
  if (chosen instanceof Error) return <Banner>{chosen.message}</Banner>;
  return chosen && <NotebookPage {...chosen} />;
}

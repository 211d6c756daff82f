import { realpath, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { glob } from "tinyglobby";
import type { Notebook } from "../../engine/events/notebook/document.ts";
import { hasCode, Refusal } from "../refusal.ts";
import { serializeNotebook } from "./ipynb.ts";

const EXTENSION = ".ipynb";
/** Levels of subfolders that are listed. Deeper notebooks still open by their path. */
const LISTED_DEPTH = 2;
/** What Windows forbids too, so that a folder can be shared. */
const NOT_IN_NAMES = /^\.|[\p{Cc}<>:"/\\|?*]/u;

/** The served folder. A notebook's name is its path within it, and no name leads outside. */
export class Folder {
  private constructor(readonly root: string) {}

  static async at(folder: string): Promise<Folder> {
    const root = await realpath(folder).catch(() => undefined);
    if (root === undefined || !(await stat(root)).isDirectory()) throw new Error(`${folder} is not a folder.`);
    return new Folder(root);
  }

  /** The most recently changed first. */
  async list(): Promise<string[]> {
    const names = await glob(`**/*${EXTENSION}`, {
      cwd: this.root,
      deep: LISTED_DEPTH,
      ignore: "**/node_modules/**",
      followSymbolicLinks: false,
    });
    const changed = async (name: string): Promise<number> =>
      (await stat(path.join(this.root, name)).catch(() => undefined))?.mtimeMs ?? 0;
    const dated = await Promise.all(names.map(async (name) => ({ name, time: await changed(name) })));
    return dated.sort((a, b) => b.time - a.time).map(({ name }) => name);
  }

  /** The real path of a notebook. What is outside, through a link too, is answered like what is missing. */
  async locate(name: string): Promise<string> {
    const wanted = path.resolve(this.root, name);
    const file = this.holds(wanted) ? await realpath(wanted).catch(() => undefined) : undefined;
    if (file !== undefined && this.holds(file) && file.endsWith(EXTENSION)) return file;
    throw new Refusal(404, `There is no notebook called ${name} in this folder.`);
  }

  nameOf(file: string): string {
    return path.relative(this.root, file).replaceAll(path.sep, "/");
  }

  async create(title: string, notebook: Notebook): Promise<string> {
    if (NOT_IN_NAMES.test(title)) {
      throw new Refusal(400, 'A name cannot start with a dot or hold any of < > : " / \\ | ? *');
    }
    const name = title.endsWith(EXTENSION) ? title : title + EXTENSION;
    if (await createFile(path.join(this.root, name), serializeNotebook(notebook))) return name;
    throw new Refusal(409, `${name} already exists.`);
  }

  private holds(file: string): boolean {
    return file.startsWith(path.join(this.root, path.sep));
  }
}

/** Writes `stem.ipynb`, or else `stem 2.ipynb` and so on, and returns the path that was free. */
export async function createNumbered(stem: string, text: string): Promise<string> {
  for (let n = 1; ; n++) {
    const file = `${stem}${n === 1 ? "" : ` ${n}`}${EXTENSION}`;
    if (await createFile(file, text)) return file;
  }
}

async function createFile(file: string, text: string): Promise<boolean> {
  try {
    await writeFile(file, text, { flag: "wx", flush: true });
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST")) return false;
    throw error;
  }
}

export { load, resolve } from "../engine/cells/import-hooks.ts";

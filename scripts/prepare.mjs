// npm runs this for `npm pack` and for an install from git, which need the full build. It also runs it
// after a plain `npm install` in the checkout, which does not.
import { buildPackage } from "./build.mjs";
import { root } from "./stale.mjs";

const { npm_command: command, INIT_CWD: startedIn = "" } = process.env;
if (command === "pack" || command === "publish" || !startedIn.startsWith(root)) await buildPackage();

// `npm test`: installs and builds what is missing, then runs the unit tests and the browser tests.
import { buildProduct } from "./build.mjs";
import { runTool } from "./tools.mjs";

await buildProduct();
// It imports packages, which may only now be there.
const { installChromium } = await import("./chromium.mjs");
installChromium();
runTool("vitest", "vitest", ["run"]);
runTool("@playwright/test", "playwright", ["test"]);

import path from "node:path";
import { messageOf } from "../../engine/errors.ts";
import type { RunRequest } from "./run-file.ts";
import { runHere } from "./run-here.ts";

const request = JSON.parse(process.argv[2] ?? "") as RunRequest;
// The script sees itself as the program, as it would under `node`.
process.argv.splice(1, 2, path.resolve(request.file));
process.on("disconnect", () => process.exit(1));
process.channel?.unref();

runHere(request).catch((error: unknown) => {
  console.error(`spillway: ${messageOf(error)}`);
  process.exit(1);
});

import { fileURLToPath } from "node:url";

export default {
  output: "export",
  distDir: "dist/page",
  turbopack: { root: fileURLToPath(new URL(".", import.meta.url)) },
  // `npm run typecheck` checks types. Next.js rewrites the tsconfig that it is given, so it gets its own.
  typescript: { ignoreBuildErrors: true, tsconfigPath: "app/tsconfig.json" },
};

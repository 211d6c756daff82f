import { serveDriver } from "../engine/cells/driver.ts";

serveDriver();

import { conformanceSuite } from "./testing/suite.ts";

conformanceSuite(2);
conformanceSuite(3);

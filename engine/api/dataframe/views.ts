import { analysisError } from "../../sql/analyze/errors.ts";
import { parseTableName } from "../../sql/parse/parse.ts";
import { FRAME, type DataFrameBase } from "./base.ts";

export function createView(
  source: DataFrameBase,
  given: string,
  how: { global: boolean; replace: boolean },
): Promise<void> {
  return source[FRAME].command(({ session, plan }) => {
    const [name, ...more] = parseTableName(given);
    if (name === undefined || more.length > 0) {
      throw analysisError(
        "TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS",
        `A temporary view has a name of one part, not ${given}.`,
      );
    }
    return session.views.create({ ...how, name, bind: () => plan });
  });
}

import { BYTE_ROUTINES } from "./bytes.ts";
import { CAST_ROUTINES } from "./casts.ts";
import { NUMBER_ROUTINES } from "./numbers.ts";
import { DATETIME_ROUTINES } from "./datetimes.ts";
import { PATTERN_ROUTINES } from "./patterns.ts";
import { TEXT_ROUTINES } from "./text.ts";
import { URL_ROUTINES } from "./urls.ts";

export const ROUTINES = {
  ...CAST_ROUTINES,
  ...NUMBER_ROUTINES,
  ...TEXT_ROUTINES,
  ...BYTE_ROUTINES,
  ...URL_ROUTINES,
  ...PATTERN_ROUTINES,
  ...DATETIME_ROUTINES,
};

export type RoutineName = keyof typeof ROUTINES;

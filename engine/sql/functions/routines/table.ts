import { BYTE_ROUTINES } from "./bytes.ts";
import { CAST_ROUTINES } from "./casts.ts";
import { CSV_ROUTINES } from "./csv.ts";
import { DATETIME_ROUTINES } from "./datetimes.ts";
import { JSON_PATH_ROUTINES } from "./json-paths.ts";
import { JSON_ROUTINES } from "./json.ts";
import { PICTURE_ROUTINES } from "./number-pictures.ts";
import { NUMBER_ROUTINES } from "./numbers.ts";
import { PATTERN_ROUTINES } from "./patterns.ts";
import { PRINTF_ROUTINES } from "./printf.ts";
import { STATISTICS_ROUTINES } from "./statistics.ts";
import { TEXT_ROUTINES } from "./text.ts";
import { URL_ROUTINES } from "./urls.ts";

export const ROUTINES = {
  ...CAST_ROUTINES,
  ...NUMBER_ROUTINES,
  ...TEXT_ROUTINES,
  ...BYTE_ROUTINES,
  ...URL_ROUTINES,
  ...PICTURE_ROUTINES,
  ...PRINTF_ROUTINES,
  ...STATISTICS_ROUTINES,
  ...CSV_ROUTINES,
  ...JSON_ROUTINES,
  ...JSON_PATH_ROUTINES,
  ...PATTERN_ROUTINES,
  ...DATETIME_ROUTINES,
};

export type RoutineName = keyof typeof ROUTINES;

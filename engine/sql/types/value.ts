/**
 * A constant as plain data. Its `DataType` says how to read it:
 *
 * | Type | Value |
 * | --- | --- |
 * | byte, short, integer, float, double | number |
 * | long | bigint |
 * | decimal | bigint, unscaled |
 * | date | number, days since 1970 |
 * | timestamp, timestampNtz | bigint, microseconds since 1970 |
 * | yearMonthInterval | number, months |
 * | dayTimeInterval | bigint, microseconds |
 * | calendarInterval | [months, days, microseconds as a bigint] |
 * | binary | Uint8Array |
 * | array, struct | its elements or fields, in order |
 * | map | [key, value] pairs |
 */
export type Value = null | boolean | number | bigint | string | Uint8Array | readonly Value[];

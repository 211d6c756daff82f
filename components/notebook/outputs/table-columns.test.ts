import { expect, it } from "vitest";
import { describeColumns, digitGroups } from "./table-columns.ts";

it.each([
  ["9007199254740993", "9,007,199,254,740,993"],
  ["-123456.1234567890", "-123,456.1234567890"],
  ["-123", "-123"],
  ["1.0E10", "1.0E10"],
  ["-Infinity", "-Infinity"],
])("cuts %s at its thousands", (text, grouped) => {
  expect(digitGroups(text).join(",")).toBe(grouped);
});

it("groups the digits of large numbers, but not of years, text or intervals", () => {
  const columns = ["decimal(10,2)", "int", "string", "interval day"].map((type) => ({ name: type, type }));
  const described = describeColumns({ columns, rows: [["12345.00", "2025", "12345", "12345"]] });
  expect(described.map(({ isNumeric, isGrouped }) => [isNumeric, isGrouped])).toEqual([
    [true, true],
    [true, false],
    [false, false],
    [false, false],
  ]);
});

import type { Expression } from "../../tree/expression.ts";
import { type DataType, decimal, isIntegral } from "../../types/data-type.ts";

/** The operands' types. Beside a decimal, an integer literal counts as a decimal of just its digits. */
export function operandTypes(operands: readonly Expression[]): DataType[] {
  const hasDecimal = operands.some(({ type }) => type.kind === "decimal");
  return operands.map((operand) => {
    const { type } = operand;
    if (!hasDecimal || operand.kind !== "literal" || !isIntegral(type) || type.kind === "byte") return type;
    const { value } = operand;
    return typeof value === "number" || typeof value === "bigint"
      ? decimal(String(value).replace("-", "").length, 0)
      : type;
  });
}

// Writes the two files that cannot be derived while the program runs: F's declarations and the reference page.
import type { Definition } from "../definition.ts";
import { type Parameter, isLambda, toParameter } from "../parameters.ts";
import { FAMILIES } from "../registry.ts";

const HOW = "Generated from the function table. After changing it, run `npx vitest run reference -u`.";

function publicEntries(family: Record<string, Definition>) {
  return Object.entries(family)
    .filter(([, definition]) => !definition.hidden)
    .map(([name, definition]) => {
      const names = [name, ...(definition.aliases ?? [])].filter((each) => /^\w+$/.test(each));
      const parameters = Object.entries(definition.params).map(([key, spec]) => [key, toParameter(spec)] as const);
      return { names, parameters: parameters.filter(([, { internal }]) => !internal), doc: definition.doc };
    });
}

function isOptional({ arity, fallback }: Parameter) {
  return arity === "optional" || arity === "optionalLambda" || fallback !== undefined;
}

function typeOf(parameter: Parameter) {
  if (isLambda(parameter)) return "Lambda";
  if (parameter.expected.kind === "class" && parameter.expected.name === "OPTIONS") return "Options";
  return parameter.plain ? "Operand" : "Argument";
}

type Parameters = readonly (readonly [string, Parameter])[];

function typedParameter([key, parameter]: Parameters[number]) {
  if (parameter.arity === "rest") return `...${key}: ${typeOf(parameter)}[]`;
  return `${key}${isOptional(parameter) ? "?" : ""}: ${typeOf(parameter)}`;
}

/** The positional form, and one with keywords if some parameter is optional. */
function signatures(parameters: Parameters) {
  const positional = parameters.map((parameter) => typedParameter(parameter).replace(/^default\b/, "defaultValue"));
  const optional = parameters.filter(([key, parameter]) => isOptional(parameter) && key !== "options");
  if (optional.length === 0) return [positional];
  return [
    positional,
    [...positional.slice(0, -optional.length), `options: { ${optional.map(typedParameter).join("; ")} }`],
  ];
}

export function declarations() {
  const members = Object.values(FAMILIES)
    .flatMap(publicEntries)
    .flatMap(({ names, parameters, doc }) =>
      names.flatMap((name) =>
        signatures(parameters).map((list) => `  /** ${doc} */\n  ${name}(${list.join(", ")}): Column;`),
      ),
    );
  return `// ${HOW}
import type { Column, Operand } from "./column.ts";

/** A column or a constant. Unlike in an \`Operand\`, a string here is a column's name. */
type Argument = Operand;
type Lambda = (x: Column, y: Column, z: Column) => Operand;
type Options = Column | Readonly<Record<string, string | number | boolean>>;

export interface BuiltinFunctions {
${members.join("\n")}
}
`;
}

function usage(parameters: Parameters) {
  const shown = parameters.map(([key, parameter]) => {
    const name = parameter.plain ? `'${key}'` : key;
    if (parameter.arity === "rest") return `${name}…`;
    return isOptional(parameter) ? `[${name}]` : name;
  });
  return shown.join(", ");
}

export function referencePage() {
  const sections = Object.entries(FAMILIES).map(([heading, family]) => {
    const items = publicEntries(family).map(({ names: [name, ...aliases], parameters, doc }) => {
      const also = aliases.length === 0 ? "" : ` Also ${aliases.map((alias) => `\`${alias}\``).join(", ")}.`;
      return `- \`${name}(${usage(parameters)})\`: ${doc}${also}`;
    });
    return `## ${heading}\n\n${items.join("\n")}\n`;
  });
  return `# Functions

<!-- ${HOW} -->

Each function works in SQL and as \`F.name(…)\`, with Spark 4.1's types and ANSI errors.

In \`F\`, a string argument names a column, except where the parameter is shown in 'quotes': there it is a constant.
Any other value is a constant. Brackets mark what can be left out, or named in a trailing object, as in
\`F.lag("fare", { default: 0 })\`. A lambda is an arrow function of columns, as in
\`F.transform("prices", (x) => x.multiply(2))\`.

\`F\` also has \`col\`, \`lit\`, \`expr\`, \`when\`, \`asc\`, \`desc\`, \`struct\`, \`create_map\`, \`count_distinct\`, \`sum_distinct\`,
\`grouping\`, \`grouping_id\`, \`broadcast\`, \`udf\` and \`call_function\`.

## Differences from Spark

- A function that is not listed fails with its name. That includes those for VARIANT, XML, collations, encryption and TIME.
- Regular expressions cannot have possessive quantifiers or atomic groups.
- \`percentile_approx\` is exact, and needs memory for each distinct value.
- \`approx_count_distinct\` gives Spark's estimate, except between about 400 and 2,560 values at the default \`rsd\`.
- Trigonometric and hyperbolic functions can differ in the last digit.
- \`try_sum\` and \`try_avg\` fail if a decimal sum passes 38 digits.
- \`array_sort\` with a comparator calls it for every pair of elements.

${sections.join("\n")}`;
}

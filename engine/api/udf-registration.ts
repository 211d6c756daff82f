import { illegalArgument } from "../errors.ts";
import type { Session } from "../sql/session/session.ts";
import { keywords } from "./dataframe/arguments.ts";
import { callable, userFunction, type RowFunction, type UserDefinedFunction } from "./udf.ts";

/** Gives functions a name in SQL. */
export class UDFRegistration {
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Lets SQL call `f` as `name`: `register("twice", (n) => n * 2, "bigint")`. It needs no `await`. */
  register(
    name: string,
    f: RowFunction | UserDefinedFunction,
    returnType?: string | { readonly returnType?: string },
  ): UserDefinedFunction {
    const type = keywords<{ returnType: string }>(["returnType"], returnType).returnType;
    const isUdf = typeof f === "function" && "udf" in f;
    if (isUdf && type !== undefined) throw illegalArgument("A function from F.udf has its return type already.");
    const definition = { ...(isUdf ? f : userFunction(f, type)).udf, name };
    const { backend, udfs } = this.#session;
    void backend.queue.command(() => udfs.set(name.toLowerCase(), definition));
    return callable(definition);
  }
}

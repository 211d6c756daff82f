/** Spark leaves out a time that has not come yet. */
export function timeField<Name extends string>(name: Name, time: number | null): { [Key in Name]?: string } {
  return (time === null ? {} : { [name]: new Date(time).toISOString() }) as { [Key in Name]?: string };
}

/** What the driver and our SQL take for granted, and a server, a database or a role may have set otherwise. */
export const exactSettings = {
  client_encoding: "UTF8",
  DateStyle: "ISO, MDY",
  IntervalStyle: "postgres",
  bytea_output: "hex",
  extra_float_digits: "1",
  standard_conforming_strings: "on",
  array_nulls: "on",
  transform_null_equals: "off",
  default_transaction_isolation: "read committed",
};

export const searchPathOf = (schema: string) => `"${schema.replaceAll('"', '""')}"`;

/** For a connection that is Countersign's alone. */
export function sessionSettings(schema?: string): Record<string, string> {
  return {
    ...exactSettings,
    // Prisma's adapter writes times with no offset, so any other zone would shift them.
    TimeZone: "UTC",
    // The planner takes documents, and tables with no statistics, for large. It then compiled for 6 s to run for 0.2 s.
    jit: "off",
    ...(schema && { search_path: searchPathOf(schema) }),
  };
}

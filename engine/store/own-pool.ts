import postgres, { type Sql } from "postgres";
import { findSchema } from "./schema.ts";
import { exactSettings, sessionSettings } from "./session.ts";

/** Whether the engine's SQL means on this pool what it says. The order of day and month does not matter to ISO dates. */
async function suits(sql: Sql, schema: string): Promise<boolean> {
  const { column, value, row } = sql.options.transform;
  if (column.from || value.from || row.from) return false;
  const [{ suits }] = await sql<[{ suits: boolean }]>`
    select current_schema() = ${schema}
      and bool_and(split_part(current_setting(key), ',', 1) = split_part(value, ',', 1)) as suits
    from json_each_text(${JSON.stringify(exactSettings)}::text::json)`;
  return suits;
}

/** With the same server, login and size, and none of the application's settings. */
function poolBeside(sql: Sql, connection: Record<string, string>): Sql {
  return postgres({
    ...sql.options,
    connection: { ...sql.options.connection, ...connection },
    transform: postgres().options.transform,
    parameters: {},
  } as never) as unknown as Sql;
}

/**
 * The application's pool if that reaches Countersign's tables as it is, and otherwise a second one that does, and ends with
 * it. The application's own sessions are never changed.
 */
export async function poolForEngine(sql: Sql): Promise<Sql> {
  const schema = await findSchema(sql);
  if (await suits(sql, schema)) return sql;
  const own = poolBeside(sql, sessionSettings(schema));
  try {
    const [{ current }] = await own<[{ current: string | null }]>`select current_schema()::text as current`;
    if (current !== schema)
      throw new Error(
        `The schema ${schema} cannot be reached. Call migrate first, and let no pooler drop search_path.`,
      );
  } catch (error) {
    await own.end();
    throw error;
  }
  const { end } = sql;
  sql.end = async (options) => void (await Promise.all([own.end(options), end(options)]));
  return own;
}

import type { Fragment } from "postgres";
import { hanPattern, type Language } from "../../engine/base/language.ts";
import type { Context } from "./context.ts";

/**
 * For reading. Every model that comes through this context has its names and labels in the language, so a view need
 * not know of it. Commands still run on the models as they are written.
 */
export const inLanguage = (context: Context, language: Language | undefined): Context =>
  language ? { ...context, language, engine: context.engine.inLanguage(language) } : context;

/** A stored text of a process, such as `definition.name`, in the reader's language. The query must join `definition`. */
export const translatedSql = ({ sql, language }: Context, text: Fragment): Fragment =>
  language ? sql`coalesce(definition.translations -> ${language}::text ->> (${text}), ${text})` : text;

/** The name of the query's `definition`, in the reader's language. */
export const processNameSql = (context: Context) => translatedSql(context, context.sql`definition.name`);

/** `nameIn` for a row of `person`, `person_group` or `department`, as the query calls it. */
export function nameSql({ sql, language }: Pick<Context, "sql" | "language">, row: string): Fragment {
  const [name, other] = [sql`${sql(row)}.name`, sql`${sql(row)}.other_name`];
  if (!language) return name;
  const isIn = (text: Fragment) => sql`(${text} ~ ${hanPattern}) = ${language === "zh-CN"}`;
  return sql`case when ${isIn(other)} and not ${isIn(name)} then ${other} else ${name} end`;
}

import type { Fragment, Sql } from "postgres";
import { isKnownIn } from "../../directory/names.ts";
import { rowsBy } from "../../platform/database/by-index.ts";
import { versionsOf } from "./search-labels.ts";

// All by which the row `instance` is found, for the index and for the comparison alike. `values` is a query from the
// projection, of the variables that count.

const labelsNamed = (sql: Sql, name: Fragment, versions: Fragment) =>
  rowsBy(sql, "search_label", sql`definition_id = any(array(${versions})) and search_label.name = ${name}`);

const labelsOfValue = (sql: Sql) => labelsNamed(sql, sql`value.name`, versionsOf(sql, sql`instance.id`));

/**
 * A query of texts: the names of its process and of the steps that it has reached, and its values with their labels.
 * A model can put any value into a task's name, so that counts only for the tasks that `showsName` allows.
 */
export const textsOf = (sql: Sql, values: Fragment, showsName: Fragment) => sql`
  select text from ${labelsNamed(sql, sql`''`, sql`select instance.definition_id`)}
  union all select unnest(names || array(
      select text from ${labelsNamed(sql, sql`step`, sql`select version`)} where kind = 'step'))
    from (select definition_id as version, step, array_agg(distinct name) filter (where kind = 'subtask' or ${showsName}) as names
      from ${rowsBy(sql, "task", sql`task.root_id = instance.id`)} group by 1, 2) reached
  union all select unnest(value.text || array(
      select search_label.text from ${labelsOfValue(sql)} where case kind when 'field' then true
        when 'option' then search_label.value = value.stored when 'column' then strpos(value.stored, search_label.value) > 0 end))
    from (${values}) value where value.stored <> ''`;

/** A query of the ids of those whom its values name. In a list or in lines, any text may be one. */
export const peopleInValues = (sql: Sql, values: Fragment) => sql`
  select unnest(case type when 'Json'
    then array(select found[1] from regexp_matches(stored, '"((?:[^"\\\\]|\\\\.)*)"', 'g') found) else array[stored] end)
  from (${values}) value where exists (select from ${labelsOfValue(sql)} where kind = 'people')`;

/** A query of the names and ids of those who take part in it, or whom its values name. */
export const namesOf = (sql: Sql, values: Fragment) => sql`
  select (select concat_ws(' ', person.name, person.other_name, person.id) from person
    where person.id = named.id and ${isKnownIn(sql, sql`instance.tenant`)})
  from (select name from participant where root_id = instance.id and kind = 'person'
    union all ${peopleInValues(sql, values)}) named (id)`;

/** A query's texts as one, with no accents or capitals. */
export const joined = (sql: Sql, texts: Fragment) =>
  sql`(select coalesce(unaccented(string_agg(distinct text, ' ')), '') from (${texts}) texts (text))`;

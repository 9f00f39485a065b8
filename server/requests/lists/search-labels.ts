import type { Fragment, Sql } from "postgres";
import { isStorableText } from "../../../engine/base/value.ts";
import type { Field } from "../../../engine/forms/field.ts";
import { typeOf } from "../../../engine/forms/types/index.ts";
import { withoutValues } from "../../../engine/model/derived.ts";
import { fieldsIn, type ProcessModel, userTasksOf } from "../../../engine/model/graph.ts";
import { fieldsShownBy } from "../../../engine/model/sight.ts";
import { messages } from "../../../messages/index.ts";
import type { Context } from "../../platform/context.ts";
import { mostInSummary, summaryFieldsOf } from "../views/heading.ts";

// The words that a page puts in place of what is stored, in every language, as rows that a search can join.

interface Label {
  /** A `column` is a choice inside lines, and `people` marks a field that holds people's ids. */
  kind: "process" | "step" | "field" | "option" | "column" | "people";
  /** Of the step or the field. */
  name: string;
  /** An option as a variable stores it, or a column's as it stands in the lines' JSON. */
  value?: string;
  text?: string;
}

const common = Object.values(messages).map(({ common }) => common);

function labelsOf(model: ProcessModel): Label[] {
  const glossaries = Object.values(model.translations);
  const words = (text = "") =>
    [text, ...glossaries.flatMap((each) => (Object.hasOwn(each, text) && each[text]) || [])].join(" ");

  function ofValue(name: string, field: Field, isPart = false): Label[] {
    const options = (field.options ?? []).map(({ value, label }): Label => {
      if (!isPart) return { kind: "option", name, value, text: words(label) };
      return { kind: "column", name, value: JSON.stringify({ [field.name]: value }).slice(1, -1), text: words(label) };
    });
    return [
      ...options,
      ...(field.currency ? [{ kind: "field", name, text: field.currency } as const] : []),
      ...(typeOf(field).holdsPeople ? [{ kind: "people", name } as const] : []),
      ...(field.columns ?? field.fields ?? []).flatMap((part) => ofValue(name, part, true)),
    ];
  }

  // Only a summary's labels count. A form's others would make each of its requests a result.
  function ofSummary(field: Field): Label[] {
    const { name, label } = field;
    const { isYesOrNo, hasDays } = typeOf(field);
    const answers = common.flatMap(({ yes, no }): Label[] => [
      { kind: "option", name, value: "true", text: yes },
      { kind: "option", name, value: "false", text: no },
    ]);
    return [{ kind: "field", name, text: words(label) + (hasDays ? " days" : "") }, ...(isYesOrNo ? answers : [])];
  }

  const fields = fieldsShownBy(model);
  const summary = summaryFieldsOf({ model, fields });
  // A later one is shown only in place of one that is empty.
  const mayBeShown = (_: Field, place: number) =>
    summary.slice(0, place).filter(({ required, when }) => required && !when).length < mostInSummary;
  const labels: Label[] = [
    ...userTasksOf(model).map(
      ({ id, name, title }): Label => ({
        kind: "step",
        name: id,
        text: words(title && !title.fixedText ? withoutValues(title) : name),
      }),
    ),
    ...[...fields, ...fieldsIn(model)].flatMap((field) => ofValue(field.name, field)),
    ...summary.filter(mayBeShown).flatMap(ofSummary),
    { kind: "process", name: "", text: words(model.name ?? model.id) },
  ];
  const storable = labels.filter((label) => Object.values(label).every(isStorableText));
  return [...new Map(storable.map((label) => [JSON.stringify(label), label])).values()];
}

/** A query of the ids of a request's versions: its own, and those that it has called. */
export const versionsOf = (sql: Sql, requestId: Fragment) => sql`
  select definition_id from instance own where own.id = ${requestId}
  union all select definition_id from called_instance called where called.root_id = ${requestId}`;

export const isLabelled = (sql: Sql, version: Fragment) =>
  sql`exists (select from search_label where search_label.definition_id = ${version} offset 0)`;

/** Stores the labels of those versions in the query that have none yet. It must not run inside a transaction. */
export async function labelVersions(context: Context, versions: Fragment): Promise<void> {
  const { sql } = context;
  const asWritten = context.engine.inLanguage(undefined).repository;
  const missing = await sql<{ id: string }[]>`
    select id from (select distinct * from (${versions}) every offset 0) version (id) where not ${isLabelled(sql, sql`version.id`)}`;
  for (const { id } of missing) {
    const { model } = await asWritten.compiled(id);
    // The empty row marks the version as done, even if its name cannot be stored.
    const labels = [...labelsOf(model), { kind: "process", name: "" }];
    await sql`insert into search_label (definition_id, kind, name, value, text)
      select ${id}, label.* from json_to_recordset(${JSON.stringify(labels)}::text::json) label (kind text, name text, value text, text text)
      where not ${isLabelled(sql, sql`${id}`)}`;
  }
}

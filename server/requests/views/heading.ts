import type { Field } from "../../../engine/forms/field.ts";
import type { ShownField } from "../../../engine/forms/shown.ts";
import { typeOf } from "../../../engine/forms/types/index.ts";
import { type ProcessModel, userTasksOf } from "../../../engine/model/graph.ts";
import { fieldsShownBy } from "../../../engine/model/sight.ts";
import { translator } from "../../../engine/model/translated.ts";
import { peopleNamed } from "../../directory/names.ts";
import type { Context } from "../../platform/context.ts";
import type { Projections } from "../projection.ts";
import type { Place } from "../sight/sight.ts";
import { peopleIn, shownField } from "./shown.ts";

/** What stands for a request in a list or a mail. */
export interface Heading {
  title: string;
  summary: ShownField[];
}

interface Wanted {
  id: string;
  definitionId: string;
  /** The name of its process. */
  name: string;
}

const summaryFields = 3;
const subjectLength = 80;

/** The process's name, and after it the title field's value. */
export function titleOf(name: string, { start }: ProcessModel, fields: ShownField[]): string {
  const value = fields.find((field) => field.name === start?.titleField)?.value;
  const letters = value?.kind === "text" ? [...value.text.replace(/[\s\p{Cc}]+/gu, " ").trim()] : [];
  if (!letters.length) return name;
  return `${name} · ${letters.slice(0, subjectLength).join("")}${letters.length > subjectLength ? "…" : ""}`;
}

/** With `guesses`, a process that names no summary fields gets its first short ones. */
export async function headingsOf(
  context: Context,
  projections: Projections,
  requests: Wanted[],
  { tenant, guesses }: { tenant: string | undefined; guesses: boolean },
): Promise<Map<string, Heading>> {
  const chosen = [];
  for (const request of requests) {
    const { model } = await context.engine.repository.compiled(request.definitionId);
    // Someone who has a part only in a called process knows the request by what that was given.
    const [place = { model, fields: fieldsShownBy(model) }] = projections.of(request.id).places ?? [];
    chosen.push({
      ...request,
      name: translator(model, context.language)(request.name),
      model: place.model,
      ...fieldsFor(place, guesses),
    });
  }
  const names = [...new Set(chosen.flatMap(({ title, summary }) => [...title, ...summary].map(({ name }) => name)))];
  const variable = await projections.variables(names);
  const filled = (id: string, fields: Field[]) =>
    fields
      .flatMap((field) => {
        const value = variable(id, field.name);
        return value && value.type !== "Null" ? { field, ...value } : [];
      })
      .slice(0, summaryFields);

  const mentioned = chosen.flatMap(({ id, summary }) =>
    filled(id, summary).flatMap(({ field, value }) => peopleIn(field, value)),
  );
  const person = await peopleNamed(context, tenant, mentioned);
  return new Map(
    chosen.map(({ id, name, model, title, summary }) => {
      const shown = (fields: Field[]) =>
        filled(id, fields).map(({ field, ...value }) => shownField(field.name, field, value, person));
      return [id, { title: titleOf(name, model, shown(title)), summary: shown(summary) }];
    }),
  );
}

function fieldsFor({ model, fields }: Pick<Place, "model" | "fields">, guesses: boolean) {
  const { start } = model;
  const later = userTasksOf(model).flatMap(({ form }) => form);
  const isOfStep = ({ name }: Field) => later.some((field) => field.name === name && field.editable);
  const form = fields.filter((field) => !isOfStep(field) || start?.form.some(({ name }) => name === field.name));
  const title = form.filter(({ name }) => name === start?.titleField);
  const named = start?.summaryFields?.flatMap((name) => form.find((field) => field.name === name) ?? []);
  const short = form.filter((field) => !title.includes(field) && !typeOf(field).isLong);
  // More fields are guessed than a summary shows, because some may be empty.
  return { title, summary: named ?? (guesses ? short.slice(0, 3 * summaryFields) : []) };
}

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

export const mostInSummary = 3;
const subjectLength = 80;

/** The process's name, and after it the title field's value. */
export function titleOf(name: string, { start }: ProcessModel, fields: ShownField[]): string {
  const value = fields.find((field) => field.name === start?.titleField)?.value;
  const letters = value?.kind === "text" ? [...value.text.replace(/[\s\p{Cc}]+/gu, " ").trim()] : [];
  if (!letters.length) return name;
  return `${name} · ${letters.slice(0, subjectLength).join("")}${letters.length > subjectLength ? "…" : ""}`;
}

export async function headingsOf(
  context: Context,
  projections: Projections,
  requests: Wanted[],
  tenant: string | undefined,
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
      title: formOf(place).filter(({ name }) => name === place.model.start?.titleField),
      summary: summaryFieldsOf(place),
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
      .slice(0, mostInSummary);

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

/** Without the fields that only a step fills in. */
function formOf({ model, fields }: Pick<Place, "model" | "fields">): Field[] {
  const later = userTasksOf(model).flatMap(({ form }) => form);
  const isOfStep = ({ name }: Field) => later.some((field) => field.name === name && field.editable);
  return fields.filter((field) => !isOfStep(field) || model.start?.form.some(({ name }) => name === field.name));
}

/**
 * The fields that a process names for it. Or else its amount, what it is for, and its first short fields: more than a
 * summary shows, because some may be empty.
 */
export function summaryFieldsOf(place: Pick<Place, "model" | "fields">): Field[] {
  const { summaryFields, titleField } = place.model.start ?? {};
  const form = formOf(place);
  if (summaryFields) return summaryFields.flatMap((name) => form.find((field) => field.name === name) ?? []);
  const others = form.filter(({ name }) => name !== titleField);
  const short = others.filter((field) => !typeOf(field).isLong);
  const amount = amountAmong(short);
  const purpose = titleField ? undefined : [...short, ...others].find((field) => typeOf(field).isText);
  const ranked = [...new Set([amount ?? [], purpose ?? [], short].flat())];
  const first = others.filter((field) => ranked.slice(0, mostInSummary).includes(field));
  return [...first, ...ranked.slice(mostInSummary, 3 * mostInSummary)];
}

function amountAmong(fields: Field[]): Field | undefined {
  const money = fields.filter((field) => typeOf(field).isMoney);
  return money.find(({ total }) => total) ?? money[0] ?? fields.find((field) => typeOf(field).isAmount);
}

/** The amount that a request is known by, as opposed to one that was looked up for it, such as what is left of a budget. */
export const mainAmountOf = (place: Pick<Place, "model" | "fields">) =>
  amountAmong(summaryFieldsOf(place)) ?? amountAmong(formOf(place));

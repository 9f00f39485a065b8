import { Day, isUtcMidnight } from "../base/day.ts";
import type { TypedValue } from "../base/value.ts";
import { momentOf, toDate, zoned } from "../expressions/calendar.ts";
import type { Field } from "../forms/field.ts";
import { typeOf } from "../forms/types/index.ts";
import { type DataObject, userTasksOf } from "../model/graph.ts";
import type { Scope } from "./scope.ts";

// Which of a request's values are days, where they do not say so themselves.

function fieldsAt({ run, token }: Scope): Field[] {
  const models = [...new Set([run.modelOf(token), run.model])];
  return models.flatMap((model) => [model.start?.form ?? [], ...userTasksOf(model).map(({ form }) => form)].flat());
}

const hasDate = (fields: Field[], name: string) =>
  fields.some((field) => field.name === name && typeOf(field).isDate && !field.isInferred);

export const isDateColumn = (scope: Scope, name: string) =>
  hasDate(
    fieldsAt(scope).flatMap(({ columns = [], fields = [] }) => [...columns, ...fields]),
    name,
  );

/** A program has no type for days, so it sends one as a midnight: the zone's, as it was given it, or UTC's. */
export function withDay(scope: Scope, name: string, sent: TypedValue | undefined): TypedValue | undefined {
  if (sent?.type !== "Date" || sent.value instanceof Day) return sent;
  const { timeZone } = scope.run.ports;
  const local = new Day(zoned(sent.value, timeZone).toPlainDate().toString());
  const held = scope.get(name)?.value;
  const isField = hasDate(fieldsAt(scope), name);
  if (+momentOf(local, timeZone) === +sent.value && (isField || held instanceof Day)) return { ...sent, value: local };
  const isSameDay = held instanceof Day && +held === +sent.value;
  return isUtcMidnight(sent.value) && (isField || isSameDay) ? { ...sent, value: new Day(sent.value) } : sent;
}

/** A data object's time with no offset is in the zone, which is not known when its file is read. */
export const initialValue = ({ run }: Scope, { dateText, ...value }: DataObject): TypedValue =>
  dateText ? { type: "Date", value: toDate(dateText, run.ports) } : value;

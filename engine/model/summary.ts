import type { Field } from "../forms/field.ts";
import type { RouteField } from "./bindings.ts";
import type { ProcessModel } from "./graph.ts";

/** What lists need to know of a version. It is stored, because compiling every process for a list takes seconds. */
export interface Summary {
  unbound: string[];
  /** Whether a field that picks its route is still unsettled: where it is started, and where it is called. */
  unsettled: { started: boolean; called: boolean };
  /** The processes that it calls by a fixed key. */
  calls: { key: string; mayFallBack: boolean }[];
}

export type FieldSummary = Pick<Field, "name" | "label" | "type" | "currency" | "options"> & { isNeeded: boolean };

/** A called process's start form is never shown, so only what its steps ask the requester counts. */
export const unsettledFields = (model: ProcessModel, isCalled: boolean): RouteField[] =>
  model.routeFields.filter(({ binding, steps }) => !binding && (!isCalled || steps.length > 0));

export const summaryOf = (model: ProcessModel): Summary => ({
  unbound: model.unbound,
  unsettled: { started: unsettledFields(model, false).length > 0, called: unsettledFields(model, true).length > 0 },
  calls: [...model.nodes.values()].flatMap((node) =>
    node.type === "callActivity" && node.called.fixedText
      ? { key: node.called.fixedText, mayFallBack: node.mayFallBack }
      : [],
  ),
});

/** What a call can pass to it. */
export const startFieldsOf = (model: ProcessModel): FieldSummary[] =>
  (model.start?.form ?? []).map(({ name, label, type, required, when, editable, currency, options }) => ({
    name,
    label,
    type,
    currency,
    options,
    // A call works out no total, so one that the called process routes by must be passed too.
    isNeeded: (required || !editable) && !when,
  }));

import { Expression } from "../../../engine/expressions/expression.ts";
import { functions } from "../../../engine/expressions/functions.ts";
import { descendantsOf } from "../../../engine/expressions/syntax.ts";
import type { Field } from "../../../engine/forms/field.ts";
import { expressionsOf } from "../../../engine/model/expressions-of.ts";
import type { ExternalWork, Listener, ProcessModel } from "../../../engine/model/graph.ts";

const hostCallsIn = ({ syntax }: Expression) =>
  descendantsOf(syntax).flatMap((each) => (each.kind === "function" && !functions.has(each.name) ? each.name : []));

const isHarmless = (listener: Listener) =>
  listener.kind === "policy" ||
  listener.kind === "script" ||
  (listener.kind === "expression" && !hostCallsIn(listener.expression).length);

/** An upload would be a row. */
const withoutFiles = (fields: Field[]): Field[] =>
  fields.map((field) =>
    field.type === "files"
      ? { ...field, required: false }
      : { ...field, columns: field.columns && withoutFiles(field.columns) },
  );

/**
 * Changes a model that was compiled for one trial, so that it runs no code of the host's. Such listeners are dropped, and
 * such work waits as an external task does, for whoever tries it to say how it went. Scripts stay: they
 * have no way out but to start a flow, which a trial never delivers.
 */
export function disarm(model: ProcessModel): ProcessModel {
  for (const element of [model, ...model.nodes.values(), ...model.flows])
    element.executionListeners = element.executionListeners.filter(isHarmless);
  for (const node of model.nodes.values()) {
    if (node.type === "userTask") node.taskListeners = node.taskListeners.filter(isHarmless);
    if ("form" in node) node.form = withoutFiles(node.form);
    if (!("implementation" in node) || !node.implementation) continue;
    const work = node.implementation;
    if (
      work.kind === "external" ||
      work.kind === "script" ||
      (work.kind === "expression" && !hostCallsIn(work.expression).length)
    )
      continue;
    const standIn: ExternalWork = {
      kind: "external",
      topic: new Expression("trial"),
      errors: [],
      properties: new Map(),
    };
    if (work.result) standIn.properties.set("sets", work.result.name);
    node.implementation = standIn;
  }
  model.unbound = model.unbound.filter((name) => !model.hostCode.some(({ listedAs }) => listedAs === name));
  return model;
}

/** The host's functions that a disarmed model still needs a value from, as in a condition. */
export const hostCallsOf = (model: ProcessModel) => [
  ...new Set(expressionsOf(model).flatMap(({ expression }) => hostCallsIn(expression))),
];

import { Expression } from "../../expressions/expression.ts";
import { functions } from "../../expressions/functions.ts";
import { descendantsOf } from "../../expressions/syntax.ts";
import type { Field } from "../../forms/field.ts";
import { takesFiles } from "../../forms/files.ts";
import { namesSetBy } from "../../model/component.ts";
import { expressionsOf } from "../../model/expressions-of.ts";
import type { FlowNode, Implementation, Listener, ProcessModel } from "../../model/graph.ts";
import { writesToOthers } from "../../model/outside-writes.ts";

const hostCallsIn = ({ syntax }: Expression) =>
  descendantsOf(syntax).flatMap((each) => (each.kind === "function" && !functions.has(each.name) ? each.name : []));

const isHarmless = (code: Listener | Implementation) =>
  code.kind === "policy" ||
  code.kind === "script" ||
  (code.kind === "expression" && !hostCallsIn(code.expression).length);

/** Marks, among a stand-in's properties, the variables that the real work would set. */
export const sampled = "sampled";

/** An upload would be a row. */
const withoutFiles = (fields: Field[]): Field[] =>
  fields.map((field) =>
    takesFiles(field)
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
    // A stand-in for work that only reads can be done again, as that work can.
    node.repeatable ||= !writesToOthers(node);
    node.implementation = standInFor(node, node.implementation);
  }
  model.unbound = model.unbound.filter((name) => !model.hostCode.some(({ listedAs }) => listedAs === name));
  return model;
}

function standInFor(node: FlowNode, work: Implementation): Implementation {
  if (work.kind === "external" || isHarmless(work)) return work;
  if (work.kind === "component" && work.type === "assign") return work;
  if (work.kind === "component" && work.type === "script") {
    // Components run only where outside calls may be made, so it becomes a plain script between two mappings.
    node.inputs = [...node.inputs, ...work.inputs];
    node.outputs = [...work.outputs, ...node.outputs];
    const result = work.outputs.length ? { name: "result", local: true, transient: true } : undefined;
    return {
      kind: "script",
      name: node.id,
      source: work.source,
      storesGlobals: work.storesGlobals,
      result: work.keeps ?? result,
    };
  }
  const sets = work.kind === "component" ? namesSetBy(work) : work.result ? [work.result.name] : [];
  return {
    kind: "external",
    topic: new Expression("trial"),
    errors: [],
    properties: new Map(sets.map((name) => [name, sampled])),
  };
}

/** The host's functions that a disarmed model still needs a value from, as in a condition. */
export const hostCallsOf = (model: ProcessModel) => [
  ...new Set(expressionsOf(model).flatMap(({ expression }) => hostCallsIn(expression))),
];

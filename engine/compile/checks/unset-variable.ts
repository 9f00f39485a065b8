import { isComputed } from "../../forms/formulas.ts";
import { type Finding, findingAt } from "../../model/finding.ts";
import { type ProcessModel, userTasksOf } from "../../model/graph.ts";
import type { Registry } from "../../model/plugins.ts";
import { readsOf } from "../../model/reads.ts";
import { namesSetByModel, readOnlyByScripts } from "../infer/writes.ts";
import { counterMeantBy } from "./misspelt-counter.ts";

/** A variable that is read, but that no form asks for and nothing sets, stops the request where it is read. */
export function unsetVariable(model: ProcessModel, registry: Registry): Finding[] {
  const known = namesSetByModel(model, registry);
  for (const field of model.start?.form ?? []) known.add(field.name);
  for (const { field } of model.routeFields) known.add(field.name);
  for (const task of userTasksOf(model)) {
    for (const field of task.form) if (field.editable || isComputed(field)) known.add(field.name);
    if (task.outcome) known.add(task.outcome.variable);
  }
  const remedy = model.unbound.length
    ? "If the file's own code set it, set it in that code's binding. Otherwise add a field for it, or mend its spelling."
    : "Add a field for it, or mend its spelling.";
  return [...readsOf(model), ...readOnlyByScripts(model)].flatMap(({ name, node, use }) => {
    if (known.has(name) || use === "text" || counterMeantBy(name)) return [];
    known.add(name);
    const message = `It reads the variable "${name}", which no form asks for and nothing here sets. ${remedy}`;
    return findingAt(node ?? model, { rule: "unset-variable", severity: "warning", subject: name, message });
  });
}

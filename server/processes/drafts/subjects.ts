import type { Subject } from "../../../authoring/cards/subjects.ts";
import { componentOf, type ProcessModel } from "../../../engine/model/graph.ts";
import { fieldsOf } from "../rule-view.ts";

/** What a drawn process's conditions can test: its fields, declared or inferred, and what its components set. */
export function subjectsOf(model: ProcessModel): Subject[] {
  const outputs = [...model.nodes.values()].flatMap((node) => componentOf(node)?.outputs ?? []);
  const subjects: Subject[] = [
    ...outputs.map(({ name }) => ({ name, label: name, type: "any" as const })),
    ...fieldsOf(model).map(({ name, label, type, required, when, options, currency }) => ({
      name,
      label,
      type,
      required: required && !when,
      options,
      currency,
    })),
  ];
  const distinct = new Map(subjects.map((each) => [each.name, each]));
  return [...distinct.values()].filter(({ name }) => /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name));
}

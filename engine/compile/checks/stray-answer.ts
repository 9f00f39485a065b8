import { faultOfAnswer } from "../../model/answer-choices.ts";
import { type Finding, warning } from "../../model/finding.ts";
import { type ProcessModel, userTasksOf } from "../../model/graph.ts";

/** A step's settings say which answer is a yes, of a field that it does not ask or with a value that nobody can give. */
export function strayAnswer(model: ProcessModel): Finding[] {
  return userTasksOf(model).flatMap((step) =>
    step.settings.answers.flatMap((said) => {
      const fault = faultOfAnswer(step, said);
      if (!fault) return [];
      const message = `Its settings say which answer is a yes, but ${fault}. Say it again in the step's settings.`;
      return warning(step, "stray-answer", message, said.name);
    }),
  );
}

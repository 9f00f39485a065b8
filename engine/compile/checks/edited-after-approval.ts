import { spendEffort } from "../../model/analysis.ts";
import { nextAfter } from "../../model/choices.ts";
import { type Finding, warning } from "../../model/finding.ts";
import { type FlowNode, isApproval, label, type ProcessModel, type UserTask, userTasksOf } from "../../model/graph.ts";
import { areInOneLoop, reachable, reaches } from "../../model/paths.ts";
import { doesSomething } from "../../model/rejections.ts";

/** Every such edit sends the request back, which is seldom what a field such as a cost centre is made editable for. */
export function editedAfterApproval(model: ProcessModel): Finding[] {
  const asked = (model.start?.form ?? []).filter(({ editable }) => editable);
  const editsOf = ({ form }: UserTask) => {
    const edited = new Set(form.filter(({ editable, isAnswer }) => editable && !isAnswer).map(({ name }) => name));
    spendEffort(edited.size && asked.length / 2);
    return edited.size ? asked.filter(({ name }) => edited.has(name)) : [];
  };
  const editors = new Set(userTasksOf(model).filter((task) => editsOf(task).length));
  const findings = new Map<string, Finding>();
  for (const approval of editors.size ? userTasksOf(model).filter(isApproval).slice(0, mostSteps) : []) {
    const isOther = (node: FlowNode) => node !== approval;
    const later = reachable(model, [...nextAfter(model, approval, "accepted")], isOther);
    for (const editor of [...editors].filter((task) => isOther(task) && later.has(task) && !findings.has(task.id))) {
      const guarded = editsOf(editor).filter(({ name }) => approval.settings.guards?.includes(name) ?? true);
      if (!guarded.length) continue;
      // A step that only sends the request round again, or gives it up, has it approved afresh.
      if (areInOneLoop(model, editor, approval) && !goesOnWithout(model, editor, approval)) continue;
      const fields = guarded.map((field) => field.label).join(", ");
      const message = `${fields} can be changed here after ${label(approval)} approved, and that step is then asked again. To spare it, leave the field out of what it guards.`;
      findings.set(editor.id, warning(editor, "edited-after-approval", message, fields));
    }
  }
  return [...findings.values()];
}

const mostSteps = 50;

function goesOnWithout(model: ProcessModel, editor: UserTask, approval: UserTask): boolean {
  const before = reachable(model, model.start ?? [], (node) => node !== approval && node !== editor);
  const isNew = (node: FlowNode) => node !== editor && !before.has(node);
  return reaches(
    model,
    [editor],
    (node) => node === editor || isNew(node),
    (node) => isNew(node) && doesSomething(node),
  );
}

import { nextAfter } from "../../model/choices.ts";
import { type Finding, warning } from "../../model/finding.ts";
import { type FlowNode, isApproval, label, type ProcessModel, type UserTask, userTasksOf } from "../../model/graph.ts";
import { reachable } from "../../model/paths.ts";
import { doesSomething } from "../../model/rejections.ts";

/** Every such edit sends the request back, which is seldom what a field such as a cost centre is made editable for. */
export function editedAfterApproval(model: ProcessModel): Finding[] {
  const asked = (model.start?.form ?? []).filter(({ editable }) => editable);
  const editsOf = ({ form }: UserTask) =>
    asked.filter(({ name }) => form.some((own) => own.name === name && own.editable && !own.isAnswer));
  const editors = new Set(userTasksOf(model).filter((task) => editsOf(task).length));
  const findings = new Map<string, Finding>();
  for (const approval of editors.size ? userTasksOf(model).filter(isApproval).slice(0, mostSteps) : []) {
    const onFrom = (node: FlowNode) => reachable(model, node, (each) => each !== approval);
    const later = new Set([...nextAfter(model, approval, "accepted")].flatMap((node) => [...onFrom(node)]));
    for (const editor of [...editors].filter((task) => task !== approval && later.has(task))) {
      const next = onFrom(editor);
      // A step that only sends the request round again, or gives it up, has it approved afresh.
      const mustGoBack = next.has(approval) && !goesOnWithout(model, editor, approval);
      const guarded = editsOf(editor).filter(({ name }) => approval.settings.guards?.includes(name) ?? true);
      if (mustGoBack || !guarded.length || findings.has(editor.id)) continue;
      const fields = guarded.map((field) => field.label).join(", ");
      const message = `${fields} can be changed here after ${label(approval)} approved, and that step is then asked again. To spare it, leave the field out of what it guards.`;
      findings.set(editor.id, warning(editor, "edited-after-approval", message, fields));
    }
  }
  return [...findings.values()];
}

const mostSteps = 50;

function goesOnWithout(model: ProcessModel, editor: UserTask, approval: UserTask): boolean {
  const before = model.start
    ? reachable(model, model.start, (node) => node !== approval && node !== editor)
    : new Set();
  const next = reachable(model, editor, (node) => node === editor || !before.has(node));
  return [...next].some((node) => node !== editor && !before.has(node) && doesSomething(node));
}

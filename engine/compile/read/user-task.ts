import { Expression } from "../../expressions/expression.ts";
import { descendantsOf } from "../../expressions/syntax.ts";
import { count, TooLarge } from "../../model/analysis.ts";
import { extensionsIn } from "../../model/extensions/codec.ts";
import { isPolicyListener } from "../../model/extensions/policy.ts";
import { stepCodec } from "../../model/extensions/step.ts";
import type { FlowNode, UserTask } from "../../model/graph.ts";
import { defaultStepSettings, type StepSettings } from "../../model/step-settings.ts";
import type { XmlElement } from "../../xml/document.ts";
import { attribute, child, children, extensions, vendorAttribute } from "../../xml/namespaces.ts";
import { readForm, withheldAt } from "./form.ts";
import { type BoundListener, readTaskListener } from "./listeners.ts";
import { boundCountersign, readCountersign } from "./policy.ts";
import type { Reader } from "./reader.ts";

export function readUserTask(reader: Reader, element: XmlElement): Omit<UserTask, keyof FlowNode> {
  const expression = (written: string | undefined) => reader.expression(element, written);
  const expressions = (written: string[]) => written.flatMap((each) => expression(each) ?? []);
  const resources = (role: string) =>
    children(element, role).map((each) => {
      const assignment = child(each, "resourceAssignmentExpression");
      return (assignment && child(assignment, "formalExpression")?.text) ?? "";
    });

  const users = splitList(vendorAttribute(element, "candidateUsers"));
  const groups = splitList(vendorAttribute(element, "candidateGroups"));
  for (const owner of resources("potentialOwner").flatMap(splitList)) {
    const [, kind, name = owner] = /^(user|group)\((.*)\)$/s.exec(owner) ?? [];
    (kind === "user" ? users : groups).push(name);
  }
  const listeners = extensions(element, "taskListener").flatMap((listener): BoundListener | [] =>
    isPolicyListener(listener) ? { event: "complete", kind: "policy" } : (readTaskListener(reader, listener) ?? []),
  );
  // A policy that is written in the file stands before one that is bound, and a vote is counted once.
  const policy =
    listeners.find(({ kind, bound }) => kind === "policy" && !bound) ?? listeners.find(({ bound }) => bound);
  const settings = readStepSettings(reader, element);
  return {
    title: readText(attribute(element, "name"), (text) => reader.hostCode.expression(text, reader.elementId)),
    description: readText(child(element, "documentation")?.text.trim()),
    formKey: readText(vendorAttribute(element, "formKey")),
    assignee: reader.expression(
      element,
      vendorAttribute(element, "assignee") ?? resources("humanPerformer")[0],
      "assignee",
    ),
    candidateUsers: expressions(users),
    candidateGroups: expressions(groups),
    dueDate: expression(vendorAttribute(element, "dueDate")),
    followUpDate: expression(vendorAttribute(element, "followUpDate")),
    priority: expression(vendorAttribute(element, "priority")),
    idVariable: expression(vendorAttribute(element, "taskIdVariableName")),
    taskListeners: listeners.filter((listener) => listener.kind !== "policy" || listener === policy),
    countersign: policy?.bound
      ? boundCountersign(reader, element, policy.bound, settings)
      : readCountersign(reader, element, settings),
    settings,
    hidden: withheldAt(element),
    form: readForm(reader, element),
  };
}

function readStepSettings(reader: Reader, task: XmlElement): StepSettings {
  const [element] = extensionsIn(task, stepCodec);
  return (element && reader.json(element, "The step's settings", stepCodec.read)) ?? defaultStepSettings;
}

/** Text that only looks like an expression stays as written, as in Flowable. */
function readText(text: string | undefined, read = counted): Expression | undefined {
  try {
    return text ? read(text) : undefined;
  } catch (error) {
    if (error instanceof TooLarge) throw error;
    return undefined;
  }
}

function counted(source: string): Expression {
  const expression = new Expression(source);
  count("modelSymbols", descendantsOf(expression.syntax).length);
  return expression;
}

/** Splits at the commas that are outside `${...}`. */
function splitList(written = ""): string[] {
  return (written.match(/(?:[$#]\{[^{}]*\}|[^,])+/g) ?? []).map((item) => item.trim()).filter(Boolean);
}

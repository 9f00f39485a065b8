import { z } from "zod";
import type { ApproverSource } from "../../../engine/model/graph.ts";
import { defaultStepSettings, type StepSettings, stepSettingsSchema } from "../../../engine/model/step-settings.ts";
import type { XmlElement } from "../../../engine/xml/document.ts";
import { isVendor } from "../../../engine/xml/namespaces.ts";
import type { Approval, Holder, StepCard } from "../design.ts";
import { type FormField, formShape } from "../form.ts";
import { jsonIn, Obstructed, plain, type Source } from "./source.ts";

export function readFields(source: Source, owner: XmlElement): FormField[] {
  const form = source.own(owner, "form");
  return form ? jsonIn(formShape, form, owner).fields : [];
}

export function readSources(source: Source, list: XmlElement, owner: XmlElement): ApproverSource[] {
  return list.children.map((each) => {
    const { name: kind } = source.take(each);
    if (kind === "manager" || kind === "department-head" || kind === "chosen") return { kind };
    if (kind === "person" || kind === "group" || kind === "field") return { kind, id: source.text(each, "ref") };
    const levels = Number(source.text(each, "levels"));
    if (kind === "managers" && Number.isInteger(levels)) return { kind, levels };
    throw new Obstructed("setting", owner, kind);
  });
}

/** A handling's outcomes are still a field here. */
export function readStep(source: Source, task: XmlElement): StepCard {
  const step = {
    id: source.text(task, "id"),
    name: plain(source.text(task, "name"), task),
    instructions: plain(source.child(task, "documentation")?.text.trim() ?? "", task),
    holders: readHolders(source, task),
    fields: readFields(source, task),
    settings: readSettings(source, task),
  };
  const listener = source.own(task, "taskListener");
  if (!listener) return { kind: "handling", ...step, question: "", branches: [] };
  return { kind: "approval", ...step, ...readPolicy(source, task, listener) };
}

function readPolicy(source: Source, task: XmlElement, listener: XmlElement): Omit<Approval, keyof StepCard> {
  const policy = source.text(listener, "policy");
  if (!policy || !source.has(listener, "event", "complete")) throw new Obstructed("setting", task, listener.name);
  // The policy page spells these two defaults out.
  for (const verdict of ["accept", "reject"]) source.has(listener, verdict, verdict);
  const settings = source.take(listener.children.find(({ name }) => name === "settings"));
  const approvers = source.own(task, "approvers");
  return {
    policy,
    policySettings: settings ? jsonIn(z.record(z.string(), z.json()), settings, task) : {},
    approvers: approvers ? readSources(source, approvers, task) : [],
    sequential:
      source.text(approvers && source.child(task, "multiInstanceLoopCharacteristics"), "isSequential") === "true",
    rejectionEndsRequest: source.text(listener, "rejectionEndsRequest") === "true",
  };
}

function readSettings(source: Source, task: XmlElement): StepSettings {
  const element = source.own(task, "step");
  const { deadline, ...written } = element ? jsonIn(stepSettingsSchema, element, task) : {};
  const completed = deadline && { deadline: { reminders: [], whenDue: { kind: "remind" }, ...deadline } };
  return { ...defaultStepSettings, ...written, ...completed } as StepSettings;
}

function readHolders(source: Source, task: XmlElement): Holder[] {
  const list = (name: string) =>
    source
      .text(task, name, isVendor)
      .split(",")
      .flatMap((each) => each.trim() || []);
  const groups = list("candidateGroups").map((id): Holder => ({ kind: "group", id: plain(id, task) }));
  const candidates = list("candidateUsers");
  // An assignee beside candidates is left unread.
  const people = groups.length || candidates.length ? candidates : list("assignee");
  return [...people.map((text) => personOf(text, task)), ...groups];
}

function personOf(text: string, task: XmlElement): Holder {
  if (text === "${countersign:manager()}") return { kind: "manager" };
  if (text === "${countersign:requester()}") return { kind: "requester" };
  const [, field] = /^\$\{(\p{L}[\p{L}\p{N}_]*)\}$/u.exec(text) ?? [];
  return field ? { kind: "field", id: field } : { kind: "person", id: plain(text, task) };
}

import { z } from "zod";
import { formCodec } from "../../../engine/model/extensions/form.ts";
import { approversCodec } from "../../../engine/model/extensions/people.ts";
import { defaultRoutes, policyCodec } from "../../../engine/model/extensions/policy.ts";
import { stepCodec } from "../../../engine/model/extensions/step.ts";
import type { ApproverSource } from "../../../engine/model/graph.ts";
import type { StepSettings } from "../../../engine/model/step-settings.ts";
import type { XmlElement } from "../../../engine/xml/document.ts";
import { isVendor } from "../../../engine/xml/namespaces.ts";
import type { Approval, Holder, StepCard } from "../design.ts";
import { type FormField, formShape } from "../form.ts";
import { draftJsonIn, Obstructed, plain, type Source } from "./source.ts";

export function readFields(source: Source, owner: XmlElement): FormField[] {
  const form = source.own(owner, formCodec);
  return form ? draftJsonIn(formShape, form, owner).fields : [];
}

/** Undefined if the owner has no such list. An entry may be unfinished, as long as a card can show it. */
export function readPeople(
  source: Source,
  owner: XmlElement,
  codec: typeof approversCodec,
): ApproverSource[] | undefined {
  const list = source.own(owner, codec);
  if (!list) return undefined;
  return codec.read(list, source.attribute).map(({ element, source: entry, fault }) => {
    if (fault === "kind" || ("levels" in entry && !Number.isInteger(entry.levels)))
      throw new Obstructed("setting", owner, element.name);
    source.take(element);
    return entry;
  });
}

/** A handling comes back with no outcomes: they are still its form's first field, and the gateway after it. */
export function readStep(source: Source, task: XmlElement): StepCard {
  const step = {
    id: source.text(task, "id"),
    name: plain(source.text(task, "name"), task),
    instructions: plain(source.child(task, "documentation")?.text.trim() ?? "", task),
    holders: readHolders(source, task),
    fields: readFields(source, task),
    settings: readSettings(source, task),
  };
  const listener = source.own(task, policyCodec);
  if (!listener) return { kind: "handling", ...step, question: "", branches: [] };
  return { kind: "approval", ...step, ...readPolicy(source, task, listener) };
}

function readPolicy(source: Source, task: XmlElement, listener: XmlElement): Omit<Approval, keyof StepCard> {
  const written = policyCodec.read(listener, source.attribute);
  if (!written.policy || !source.has(listener, "event", policyCodec.event))
    throw new Obstructed("setting", task, listener.name);
  for (const verdict of ["accept", "reject"] as const)
    if (written[verdict] !== defaultRoutes[verdict]) source.leave(listener, verdict);
  const settings = source.take(policyCodec.settingsIn(listener));
  const policySettings = settings ? draftJsonIn(z.record(z.string(), z.json()), settings, task) : {};
  const approvers = readPeople(source, task, approversCodec);
  const loop = approvers && source.child(task, "multiInstanceLoopCharacteristics");
  return {
    policy: written.policy,
    policySettings,
    approvers: approvers ?? [],
    sequential: source.text(loop, "isSequential") === "true",
    // No card reads a verdict, so a rejection that the file says nothing about ends the request.
    rejectionEndsRequest: written.rejectionEndsRequest ?? true,
  };
}

function readSettings(source: Source, task: XmlElement): StepSettings {
  const element = source.own(task, stepCodec);
  return stepCodec.withDefaults(element ? draftJsonIn(stepCodec.schema, element, task) : {});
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

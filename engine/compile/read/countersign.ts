import { isRefusal } from "../../base/refusal.ts";
import type { PolicyBinding } from "../../model/bindings.ts";
import type { ApproverSource, Countersign } from "../../model/graph.ts";
import { type Counting, Rule } from "../../policies/rule.ts";
import type { XmlElement } from "../../xml/document.ts";
import { attribute, child, extensions, namespaces } from "../../xml/namespaces.ts";
import { readFields } from "./listeners.ts";
import type { Reader } from "./reader.ts";

/** Listener classes that Flowable projects write by hand, under any package, and the fields that each reads. */
const aliases = new Map([
  ["AllPassTaskListener", { policy: "all-pass", fields: [] }],
  ["PercPassTaskListener", { policy: "percentage", fields: ["passPercent"] }],
  ["PercAndSpecPassTaskListener", { policy: "percentage-and-designated", fields: ["passPercent", "acceptAssignee"] }],
]);
const routeFields = ["accpetSeqId", "acceptSeqId", "rejectSeqId"];

const aliasOf = (listener: XmlElement) => aliases.get(attribute(listener, "class")?.split(".").at(-1) ?? "");

export function isPolicyListener(listener: XmlElement): boolean {
  return Boolean(aliasOf(listener) ?? (listener.uri === namespaces.countersign && attribute(listener, "policy")));
}

type Written = Omit<Countersign, "rule" | "approvers"> & { settings: unknown };

export function readCountersign(reader: Reader, task: XmlElement, counting: Counting): Countersign | undefined {
  const [listener, second] = extensions(task, "taskListener").filter(isPolicyListener);
  const [approvers] = extensions(task, "approvers");
  if (!listener) {
    return approvers && reader.error("invalid-policy", approvers, "approvers", "Approvers need a policy listener.");
  }
  if (second) return reader.error("invalid-policy", second, "taskListener", "A step can have only one policy.");
  if (attribute(listener, "event") !== "complete") {
    return reader.error("invalid-policy", listener, "event", 'A policy listener must have event="complete".');
  }
  const { settings, ...countersign } = readAlias(reader, listener) ?? readOwn(reader, listener);
  if (countersign.accept === countersign.reject) {
    reader.error("invalid-policy", listener, "nextSeqId", "Accepting and rejecting set nextSeqId to the same value.");
  }
  return {
    ...countersign,
    rule: ruleOf(reader, listener, countersign.policy, settings, counting),
    approvers: approvers?.children.flatMap((source) => readApprover(reader, source) ?? []),
  };
}

/** The policy that a task's own listener is bound to. */
export function boundCountersign(
  reader: Reader,
  task: XmlElement,
  { policy, settings, rejectionEndsRequest = false }: PolicyBinding,
  counting: Counting,
): Countersign {
  return {
    policy,
    rule: ruleOf(reader, task, policy, settings, counting),
    accept: "accept",
    reject: "reject",
    rejectionEndsRequest,
  };
}

function ruleOf(
  reader: Reader,
  listener: XmlElement,
  name: string,
  settings: unknown,
  counting: Counting,
): Rule | undefined {
  const policy = reader.registry.policies.get(name);
  try {
    return policy && new Rule(policy, settings, counting);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return reader.error("invalid-policy", listener, JSON.stringify(settings), error.message);
  }
}

function readAlias(reader: Reader, listener: XmlElement): Written | undefined {
  const alias = aliasOf(listener);
  if (!alias) return undefined;
  const fields = readFields(listener);
  for (const [name, { text }] of fields) {
    if (![...routeFields, ...alias.fields].includes(name)) {
      reader.warn("ignored", listener, name, `The policy "${alias.policy}" does not read the field "${name}".`);
    } else if (/[$#]\{/.test(text)) reader.unsupported(listener, `An expression in the policy field "${name}"`);
  }
  const field = (name: string) => fields.get(name)?.text || undefined;
  const settings: Record<string, unknown> = {};
  if (alias.fields.includes("passPercent")) settings.share = field("passPercent") ?? "";
  if (alias.fields.includes("acceptAssignee")) {
    settings.people = (field("acceptAssignee") ?? "").split(/[,，]/).filter((person) => person.trim());
  }
  return {
    policy: alias.policy,
    settings,
    accept: field("accpetSeqId") ?? field("acceptSeqId") ?? "accept",
    reject: field("rejectSeqId") ?? "reject",
    rejectionEndsRequest: false,
  };
}

function readOwn(reader: Reader, listener: XmlElement): Written {
  let settings: unknown = {};
  const written = child(listener, "settings", namespaces.countersign);
  try {
    if (written) settings = JSON.parse(written.text);
  } catch {
    reader.error("invalid-policy", listener, "settings", "The policy's settings are not JSON.");
  }
  return {
    policy: attribute(listener, "policy") ?? "",
    settings,
    accept: attribute(listener, "accept") ?? "accept",
    reject: attribute(listener, "reject") ?? "reject",
    rejectionEndsRequest: attribute(listener, "rejectionEndsRequest") === "true",
  };
}

export function readCopy(reader: Reader, task: XmlElement): ApproverSource[] | undefined {
  return extensions(task, "copy")[0]?.children.flatMap((source) =>
    source.name === "chosen"
      ? (reader.unsupported(source, `<${source.tag}> in a copy`) ?? [])
      : (readApprover(reader, source) ?? []),
  );
}

function readApprover(reader: Reader, source: XmlElement): ApproverSource | undefined {
  const { name: kind } = source;
  if (kind === "manager" || kind === "department-head" || kind === "chosen") return { kind };
  if (kind === "managers") {
    const levels = attribute(source, "levels") ?? "";
    if (/^([1-9]|1\d|20)$/.test(levels)) return { kind, levels: Number(levels) };
    return reader.error("invalid-attribute", source, "levels", `<${source.tag}> needs levels, from 1 to 20.`);
  }
  if (kind !== "person" && kind !== "group" && kind !== "field")
    return reader.unsupported(source, `The approver <${source.tag}>`);
  const ref = attribute(source, "ref");
  return ref ? { kind, id: ref } : reader.error("invalid-attribute", source, "ref", `<${source.tag}> needs a ref.`);
}

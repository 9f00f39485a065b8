import { isRefusal } from "../../base/refusal.ts";
import type { PolicyBinding } from "../../model/bindings.ts";
import { extensionsIn } from "../../model/extensions/codec.ts";
import { approversCodec, copyCodec, mostLevels, type WrittenSource } from "../../model/extensions/people.ts";
import {
  defaultRoutes,
  isPolicyListener,
  policyClassOf,
  policyCodec,
  type WrittenPolicy,
} from "../../model/extensions/policy.ts";
import type { ApproverSource, Countersign } from "../../model/graph.ts";
import { type Counting, Rule } from "../../policies/rule.ts";
import type { XmlElement } from "../../xml/document.ts";
import { attribute, extensions } from "../../xml/namespaces.ts";
import { readFields } from "./listeners.ts";
import type { Reader } from "./reader.ts";

/** Every listener class that stands for a policy reads these. The first is misspelt in the projects that use them. */
const routeFields = ["accpetSeqId", "acceptSeqId", "rejectSeqId"];

export function readCountersign(reader: Reader, task: XmlElement, counting: Counting): Countersign | undefined {
  const [listener, second] = extensions(task, "taskListener").filter(isPolicyListener);
  const [approvers] = extensionsIn(task, approversCodec);
  if (!listener) {
    return approvers && reader.error("invalid-policy", approvers, "approvers", "Approvers need a policy listener.");
  }
  if (second) return reader.error("invalid-policy", second, "taskListener", "A step can have only one policy.");
  if (attribute(listener, "event") !== policyCodec.event) {
    return reader.error("invalid-policy", listener, "event", 'A policy listener must have event="complete".');
  }
  const { settings, ...countersign } = readPolicyClass(reader, listener) ?? readOwn(reader, listener);
  if (countersign.accept === countersign.reject) {
    reader.error("invalid-policy", listener, "nextSeqId", "Accepting and rejecting set nextSeqId to the same value.");
  }
  return {
    ...countersign,
    rule: ruleOf(reader, listener, countersign.policy, settings, counting),
    approvers: approvers && approversCodec.read(approvers).flatMap((written) => checkedSource(reader, written) ?? []),
  };
}

/** The policy that a task's own listener is bound to. */
export function boundCountersign(
  reader: Reader,
  task: XmlElement,
  { policy, settings, rejectionEndsRequest }: PolicyBinding,
  counting: Counting,
): Countersign {
  return {
    policy,
    rule: ruleOf(reader, task, policy, settings, counting),
    ...defaultRoutes,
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

function readPolicyClass(reader: Reader, listener: XmlElement): WrittenPolicy | undefined {
  const known = policyClassOf(listener);
  if (!known) return undefined;
  const fields = readFields(listener);
  for (const [name, { text }] of fields) {
    if (![...routeFields, ...known.fields].includes(name)) {
      reader.warn("ignored", listener, name, `The policy "${known.policy}" does not read the field "${name}".`);
    } else if (/[$#]\{/.test(text)) reader.unsupported(listener, `An expression in the policy field "${name}"`);
  }
  const field = (name: string) => fields.get(name)?.text || undefined;
  const settings: Record<string, unknown> = {};
  if (known.fields.includes("passPercent")) settings.share = field("passPercent") ?? "";
  if (known.fields.includes("acceptAssignee")) {
    settings.people = (field("acceptAssignee") ?? "").split(/[,，]/).filter((person) => person.trim());
  }
  return {
    policy: known.policy,
    settings,
    accept: field("accpetSeqId") ?? field("acceptSeqId") ?? defaultRoutes.accept,
    reject: field("rejectSeqId") ?? defaultRoutes.reject,
  };
}

function readOwn(reader: Reader, listener: XmlElement): WrittenPolicy {
  const written = policyCodec.read(listener);
  if (written.settings !== undefined) return written;
  reader.error("invalid-policy", listener, "settings", "The policy's settings are not JSON.");
  return { ...written, settings: {} };
}

export function readCopy(reader: Reader, task: XmlElement): ApproverSource[] | undefined {
  const [list] = extensionsIn(task, copyCodec);
  if (!list) return undefined;
  return copyCodec.read(list).flatMap((written) => {
    const { element, source } = written;
    if (source.kind === "chosen") return reader.unsupported(element, `<${element.tag}> in a copy`) ?? [];
    return checkedSource(reader, written) ?? [];
  });
}

function checkedSource(reader: Reader, { element, source, fault }: WrittenSource): ApproverSource | undefined {
  if (!fault) return source;
  if (fault === "kind") return reader.unsupported(element, `The approver <${element.tag}>`);
  const needed = fault === "ref" ? "a ref" : `levels, from 1 to ${mostLevels}`;
  return reader.error("invalid-attribute", element, fault, `<${element.tag}> needs ${needed}.`);
}

import { approversCodec } from "@/engine/model/extensions/people.ts";
import { policyCodec } from "@/engine/model/extensions/policy.ts";
import { defaultPolicy } from "@/engine/policies/built-in/index.ts";
import type { RuleValue, Settings } from "../../policy/use-policy-draft.ts";
import { extensionFor } from "../canvas/extensions.ts";
import { isA, type Part, partOf } from "../canvas/moddle.ts";
import { settingOf, type Writer } from "../canvas/writer.ts";

export const managerApproval: RuleValue = {
  approvers: [{ kind: "manager" }],
  policy: defaultPolicy,
  settings: {},
  sequential: false,
  rejectionEndsRequest: true,
};

function policyOf(task: Part) {
  const listener = extensionFor(task, policyCodec);
  return listener && policyCodec.read(listener);
}

export function readRule(task: Part): RuleValue | undefined {
  const written = policyOf(task);
  if (!written) return undefined;
  const { policy, settings, rejectionEndsRequest } = written;
  const approvers = extensionFor(task, approversCodec);
  return {
    approvers: approvers ? approversCodec.read(approvers).map(({ source }) => source) : [],
    policy,
    settings: settings && typeof settings === "object" ? (settings as Settings) : {},
    sequential: Boolean(partOf(task, "loopCharacteristics")?.get("isSequential")),
    rejectionEndsRequest: rejectionEndsRequest ?? false,
  };
}

/** With no rule, the step is a plain task again. The routes that its listener names stay, since conditions read them. */
export function writeRule(writer: Writer, task: Part, rule: RuleValue | undefined): void {
  const written = policyOf(task);
  // To write "false" where the file says nothing would turn the step into advice.
  const isUnsaid = written && written.rejectionEndsRequest === undefined && !rule?.rejectionEndsRequest;
  const rejectionEndsRequest = isUnsaid ? undefined : rule?.rejectionEndsRequest;
  writer.setExtension(task, policyCodec, rule && { ...written, ...rule, rejectionEndsRequest });
  const approvers = rule?.approvers.length ? rule.approvers : undefined;
  writer.setExtension(task, approversCodec, approvers);

  const loop = partOf(task, "loopCharacteristics");
  const isSequential = rule?.sequential ?? loop?.get<boolean>("isSequential");
  const hasOwnItems =
    loop && (settingOf(loop, "collection") || partOf(loop, "loopDataInputRef") || partOf(loop, "loopCardinality"));
  if (hasOwnItems) writer.update(loop, { isSequential });
  else if (approvers)
    writer.update(task, { loopCharacteristics: writer.create("MultiInstanceLoopCharacteristics", { isSequential }) });
  // That loop was there for approvers who are now gone.
  else if (isA(loop, "MultiInstanceLoopCharacteristics")) writer.update(task, { loopCharacteristics: undefined });
}

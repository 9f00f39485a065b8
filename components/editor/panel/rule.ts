import type { ApproverSource } from "@/engine/model/graph.ts";
import { defaultPolicy } from "@/engine/policies/built-in/index.ts";
import type { RuleValue, Settings } from "../../policy/use-policy-draft.ts";
import { isA, type Part, partOf } from "../canvas/moddle.ts";
import { allExtensionsOf, extensionsOf, jsonIn, settingOf, type Writer } from "../canvas/writer.ts";

export const managerApproval: RuleValue = {
  approvers: [{ kind: "manager" }],
  policy: defaultPolicy,
  settings: {},
  sequential: false,
  rejectionEndsRequest: true,
};

const listenerOf = (task: Part) =>
  allExtensionsOf(task).find((each) => each.$type === "countersign:taskListener" && each.get("policy"));

export function readRule(task: Part): RuleValue | undefined {
  const listener = listenerOf(task);
  return (
    listener && {
      approvers: readSources(extensionsOf(task, "approvers")[0]),
      policy: listener.get("policy") ?? "",
      settings: jsonIn<Settings>(listener.$children?.[0]) ?? {},
      sequential: Boolean(partOf(task, "loopCharacteristics")?.get("isSequential")),
      rejectionEndsRequest: listener.get("rejectionEndsRequest") === "true",
    }
  );
}

export function readSources(holder: Part | undefined): ApproverSource[] {
  return (holder?.$children ?? []).map((source) => {
    const [kind, id] = [source.$type.replace(/^.*:/, ""), source.get("ref")];
    return (
      kind === "managers" ? { kind, levels: Number(source.get("levels")) } : id ? { kind, id } : { kind }
    ) as ApproverSource;
  });
}

export const sourceParts = (writer: Writer, sources: ApproverSource[]) =>
  sources.map((source) =>
    writer.extension(source.kind, {
      ref: "id" in source ? source.id : undefined,
      levels: "levels" in source ? String(source.levels) : undefined,
    }),
  );

/** With no rule, the step is a plain task again. */
export function writeRule(writer: Writer, task: Part, rule: RuleValue | undefined): void {
  const old = listenerOf(task);
  const listener =
    rule &&
    writer.extension("taskListener", {
      ...{ event: "complete", policy: rule.policy, accept: old?.get("accept"), reject: old?.get("reject") },
      rejectionEndsRequest: String(rule.rejectionEndsRequest),
      $children: [writer.extension("settings", { $body: JSON.stringify(rule.settings) })],
    });
  writer.replaceExtensions(task, old ? [old] : [], listener ? [listener] : []);
  const approvers = rule?.approvers.length
    ? [writer.extension("approvers", { $children: sourceParts(writer, rule.approvers) })]
    : [];
  writer.replaceExtensions(task, extensionsOf(task, "approvers"), approvers);

  const loop = partOf(task, "loopCharacteristics");
  const isSequential = rule?.sequential ?? loop?.get<boolean>("isSequential");
  const hasOwnItems =
    loop && (settingOf(loop, "collection") || partOf(loop, "loopDataInputRef") || partOf(loop, "loopCardinality"));
  if (hasOwnItems) writer.update(loop, { isSequential });
  else if (approvers.length)
    writer.update(task, { loopCharacteristics: writer.create("MultiInstanceLoopCharacteristics", { isSequential }) });
  // That loop was there for approvers who are now gone.
  else if (isA(loop, "MultiInstanceLoopCharacteristics")) writer.update(task, { loopCharacteristics: undefined });
}

import { Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { RequestDetail } from "@/server/requests/views/detail.ts";
import type { OpenTask } from "@/server/requests/views/open-tasks.ts";
import { CommentInput } from "../common/comment-input.tsx";
import { Dialog } from "../common/dialog.tsx";
import { Notice } from "../common/notice.tsx";
import { confirmDone, type Failure, useAction } from "../common/use-action.ts";
import { draftOf, valuesOf } from "../forms/draft.ts";
import { Fields } from "../forms/fields.tsx";
import { ChangeNotice, hasEffect, useChangePreview } from "./change-notice.tsx";
import { verdictTones } from "./consequence.tsx";
import type { Acting } from "./intent.ts";

type Decision = "approve" | "reject" | "complete";

export const decisionsOf = (task: OpenTask): Decision[] => (task.isApproval ? ["approve", "reject"] : ["complete"]);

interface DecisionProps extends Acting {
  task: OpenTask;
  action: Decision;
  override?: boolean;
}

export function DecisionDialog({ task, action, override = false, request, onClose, onDecided }: DecisionProps) {
  const t = useTranslations("actions");
  const call = useAction();
  const [revision] = useState(request.revision);
  const [comment, setComment] = useState("");
  const [draft, setDraft] = useState(() => draftOf(task.form.fields, task.form.values, task.form.people));
  const name = task.kind === "resubmit" ? "resubmit" : action;
  const isRejection = action === "reject";
  const fields = isRejection
    ? task.form.fields
        .filter(({ name }) => !task.unchangedByRejection.includes(name))
        .map((field) => ({ ...field, required: false }))
    : task.form.fields;
  // Other people's votes go on changing what this one would do.
  const live = request.openTasks.find(({ id }) => id === task.id);
  const consequence = live?.consequence?.[isRejection ? "rejected" : "approved"];

  const variables = valuesOf(fields, draft);
  const [unchanged] = useState(JSON.stringify(variables));
  const deciding = { taskId: task.id, action, override, revision, variables };
  // A step's own answers change nothing that came before, and a resubmission starts again in any case.
  const isEdited =
    task.kind !== "resubmit" && JSON.stringify(variables) !== unchanged && fields.some(({ isAnswer }) => !isAnswer);
  // No consequence depends on the words of a reason, and an override needs one.
  const ask = () => perform("previewDecision", { ...deciding, comment: "…" });
  const change = useChangePreview(variables, isEdited ? ask : undefined);
  const effects = change.results.filter(hasEffect);

  const confirm = async () => {
    if (await change.hasNews()) return;
    await call.run(
      () => perform("decideTask", { ...deciding, comment }),
      () => {
        confirmDone(t(`done.${name}`));
        onClose();
        if (!override) onDecided?.(task.id);
      },
    );
  };
  return (
    <Dialog
      title={t("dialogTitle", { action: t(name), title: request.title, number: request.number })}
      confirm={t(name)}
      dangerous={isRejection}
      action={{ ...call, failure: withLabels(call.failure, request) }}
      onConfirm={confirm}
      onClose={onClose}
    >
      {override && <Notice tone="amber">{t("overrideNote", { person: task.assignee?.name ?? task.name })}</Notice>}
      {task.may.standIn && <Notice tone="blue">{t("standInNote", { person: task.assignee?.name ?? "" })}</Notice>}
      {task.kind === "resubmit" && <Text c="dimmed">{t("resubmitNote")}</Text>}
      {consequence && !effects.length && (
        <Notice tone={verdictTones[consequence]}>{t(`consequence.${consequence}`, { step: task.name })}</Notice>
      )}
      {!live && !call.isBusy && !call.failure && <Notice tone="amber">{t("closedMeanwhile")}</Notice>}
      {task.documentation && (
        <Text c="dimmed" style={{ whiteSpace: "pre-wrap" }}>
          {task.documentation}
        </Text>
      )}
      {fields.length > 0 && (
        <Fields fields={fields} draft={draft} onChange={setDraft} tenant={request.tenant} failure={call.failure} />
      )}
      <div role="status" style={{ display: "contents" }}>
        {call.failure?.code !== "would-write-again" && <ChangeNotice results={effects} />}
      </div>
      <CommentInput value={comment} onChange={setComment} isReason={isRejection || override} focused={!fields.length} />
    </Dialog>
  );
}

/** The engine knows fields only by their names. */
function withLabels(failure: Failure | undefined, { fields }: RequestDetail): Failure | undefined {
  if (failure?.code !== "stale-revision" && failure?.code !== "would-write-again") return failure;
  const changed = failure.details.changed as string[];
  const labels = changed.map((name) => fields.find((field) => field.name === name)?.label ?? name);
  if (!labels.length) return failure;
  const names = labels.join(", ");
  const message = failure.message.replace(String(failure.details.names), () => names);
  return { ...failure, message, details: { ...failure.details, names } };
}

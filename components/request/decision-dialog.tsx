import { Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { OpenTask } from "@/server/requests/views/open-tasks.ts";
import { Dialog } from "../common/dialog.tsx";
import { Notice } from "../common/notice.tsx";
import { confirmDone, type Failure, useAction } from "../common/use-action.ts";
import { draftOf, valuesOf } from "../forms/draft.ts";
import { Fields } from "../forms/fields.tsx";
import { AskedAgain, usePresentTask } from "./asked-again.tsx";
import { ChangeNotice, hasEffect, useChangePreview } from "./change-notice.tsx";
import { verdictTones } from "./consequence.tsx";
import type { Acting } from "./intent.ts";
import { MentionInput } from "./mentions/mention-input.tsx";
import { useComment } from "./mentions/use-mentions.ts";

type Decision = "approve" | "reject" | "complete";

export const decisionsOf = (task: OpenTask): Decision[] => (task.isApproval ? ["approve", "reject"] : ["complete"]);

interface DecisionProps extends Acting {
  task: OpenTask;
  action: Decision;
  override?: boolean;
}

const draftFor = ({ form }: OpenTask) => draftOf(form.fields, form.values, form.people);

export function DecisionDialog({ task: first, action, override = false, request, onClose, onDecided }: DecisionProps) {
  const t = useTranslations("actions");
  const call = useAction();
  // What the viewer has seen, and so what their vote is about.
  const [{ task, revision }, setSeen] = useState({ task: first, revision: request.revision });
  const comment = useComment(request);
  const [draft, setDraft] = useState(() => draftFor(task));
  const isRejection = action === "reject";
  const fields = isRejection
    ? task.form.fields
        .filter(({ name }) => !task.unchangedByRejection.includes(name))
        .map((field) => ({ ...field, required: false }))
    : task.form.fields;
  // Other people's votes go on changing what this one would do.
  const live = usePresentTask(request, first.id);
  const consequence = live?.consequence?.[isRejection ? "rejected" : "approved"];

  const variables = valuesOf(fields, draft);
  const untouched = valuesOf(fields, draftFor(task));
  const edited = fields.filter(({ name }) => JSON.stringify(variables[name]) !== JSON.stringify(untouched[name]));
  const deciding = { taskId: task.id, action, override, revision, variables };
  // A step's own answers change nothing that came before.
  const isEdited = edited.some(({ isAnswer }) => !isAnswer);
  // No consequence depends on the words of a reason, and an override needs one.
  const ask = () => perform("previewDecision", { ...deciding, comment: "…" });
  const change = useChangePreview([deciding, request.sequence], isEdited ? ask : undefined);
  const effects = change.results.filter(hasEffect);
  // What a vote does as the votes stand is true of an edited one only once the server has said that the edit does nothing.
  const isPlainVote = !isEdited || (change.results.length > 0 && !effects.length);

  const hasNewValues = revision !== request.revision && (request.changes.length > 0 || isStale(call.failure));
  const isBehind = live && !call.isBusy && (live.id !== task.id || hasNewValues);
  const catchUp = (present: OpenTask) => {
    setSeen({ task: present, revision: request.revision });
    setDraft({ ...draftFor(present), ...Object.fromEntries(edited.map(({ name }) => [name, draft[name]])) });
    call.setFailure(undefined);
  };
  const comesAgain = request.ahead.some(({ step, isCertain }) => isCertain && step === task.step);

  const confirm = async () => {
    if (await change.hasNews()) return;
    await comment.send(
      call,
      (said) => perform("decideTask", { ...deciding, ...said }),
      () => {
        confirmDone(t(`done.${action}`, { request: `${request.title} #${request.number}` }));
        onClose();
        if (!override) onDecided?.(task.id);
      },
    );
  };
  return (
    <Dialog
      title={t("dialogTitle", { action: t(action), title: request.title, number: request.number })}
      confirm={t(action)}
      dangerous={isRejection}
      action={call}
      onConfirm={confirm}
      onClose={onClose}
    >
      {override && <Notice tone="amber">{t("overrideNote", { person: task.assignee?.name ?? task.name })}</Notice>}
      {task.may.standIn && <Notice tone="blue">{t("standInNote", { person: task.assignee?.name ?? "" })}</Notice>}
      {isBehind && <AskedAgain request={request} onSeen={() => catchUp(live)} />}
      {consequence && isPlainVote && !isBehind && (
        <Notice tone={verdictTones[consequence]}>{t(`consequence.${consequence}`, { step: task.name })}</Notice>
      )}
      {action === "complete" && live && !isBehind && <Text>{t("completes", { step: task.name })}</Text>}
      {!live && !call.isBusy && !call.failure && (
        <Notice tone="amber">{t(comesAgain ? "askedLater" : "closedMeanwhile")}</Notice>
      )}
      {task.documentation && (
        <Text c="dimmed" style={{ whiteSpace: "pre-wrap" }}>
          {task.documentation}
        </Text>
      )}
      {fields.length > 0 && (
        <div hidden={isBehind}>
          <Fields
            fields={fields}
            draft={draft}
            onChange={setDraft}
            tenant={request.tenant}
            failure={call.failure}
            onMended={() => call.setFailure(undefined)}
          />
        </div>
      )}
      <div role="status" style={{ display: "contents" }}>
        {call.failure?.code !== "would-write-again" && <ChangeNotice results={effects} />}
      </div>
      <MentionInput
        {...(action === "complete" && !override && { label: t("remark") })}
        comment={comment}
        isReason={isRejection || override}
        focused={!fields.length}
      />
    </Dialog>
  );
}

const isStale = (failure: Failure | undefined) => failure?.code === "stale-revision";

import { useTranslations } from "next-intl";
import { FixDialog } from "../operations/fix-dialog.tsx";
import { subjectOf } from "../operations/target.ts";
import { type Acting, ActionDialog } from "./action-dialog.tsx";
import { CancelDialog, SuspensionDialog } from "./admin-dialogs.tsx";
import { DecisionDialog } from "./decision-dialog.tsx";
import type { Intent } from "./intent.ts";
import { ShareDialog } from "./share-dialog.tsx";
import { PassDialog, ReturnDialog, SignersDialog } from "./task-dialogs.tsx";

export function IntentDialog({ intent, ...acting }: Acting & { intent: Intent }) {
  const t = useTranslations("acting.notes");
  const vacant = useTranslations("tally")("vacant");
  const requestId = acting.request.id;
  switch (intent.kind) {
    case "decide":
      return <DecisionDialog {...acting} intent={intent} />;
    case "reassign":
    case "transfer":
    case "delegate":
    case "subtask":
      return <PassDialog {...acting} {...intent} />;
    case "return":
      return <ReturnDialog {...acting} task={intent.task} />;
    case "add-signers":
      return <SignersDialog {...acting} task={intent.task} />;
    case "resolve": {
      const { id, name, delegatedBy, may } = intent.task;
      const action = may.callBack ? "call-back" : "resolve";
      const note = t(action, { step: name, person: delegatedBy?.name ?? "" });
      return <ActionDialog {...acting} name={action} note={note} call={{ action: "resolve", taskId: id }} />;
    }
    case "take-back": {
      const { id, name } = intent.task;
      const note = t("take-back", { step: name });
      return <ActionDialog {...acting} name="take-back" note={note} call={{ action: "take-back", taskId: id }} />;
    }
    case "remove": {
      const { id, name, assignee, delegatedBy } = intent.task;
      const note = t("remove", { step: name, person: (delegatedBy ?? assignee)?.name ?? vacant });
      const call = { action: "remove", taskId: id, comment: "" } as const;
      return <ActionDialog {...acting} name="remove" note={note} call={call} needsReason dangerous />;
    }
    case "remove-seat": {
      const { round, seat } = intent;
      const note = t("remove", { step: round.step, person: seat.holder?.name ?? vacant });
      const call = { action: "remove-seat", requestId, roundId: round.id, seatId: seat.id, comment: "" } as const;
      return <ActionDialog {...acting} name="remove" note={note} call={call} needsReason dangerous />;
    }
    case "withdraw":
    case "remind": {
      const { kind } = intent;
      const call = { action: kind, requestId };
      return <ActionDialog {...acting} name={kind} note={t(kind)} call={call} dangerous={kind === "withdraw"} />;
    }
    case "copy":
    case "comment":
      return <ShareDialog {...acting} kind={intent.kind} />;
    case "suspend":
    case "resume":
      return <SuspensionDialog {...acting} kind={intent.kind} />;
    case "correct": {
      const targets = [{ subject: subjectOf(acting.request), ids: { correct: requestId } }];
      return <FixDialog fix="correct" targets={targets} onClose={acting.onClose} />;
    }
    case "cancel":
      return <CancelDialog {...acting} />;
  }
}

import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { Fix, Intervention } from "@/server/monitoring/interventions.ts";
import type { BulkResult } from "@/server/requests/commands/bulk.ts";
import { CommentInput } from "../common/comment-input.tsx";
import { Dialog } from "../common/dialog.tsx";
import { useInputError } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { type Choice, DirectoryPicker } from "../forms/directory-picker.tsx";
import { ChangeNotice, useChangePreview } from "../request/change-notice.tsx";
import { CorrectionInputs, useCorrection } from "./correction.tsx";
import { FixResults } from "./fix-results.tsx";
import { labelOf, type Target } from "./target.ts";

interface FixProps {
  fix: Fix;
  targets: Target[];
  onClose(): void;
  onDone?(): void;
}

export function FixDialog({ fix, targets, onClose, onDone }: FixProps) {
  const t = useTranslations();
  const action = useAction();
  const errorOf = useInputError(action.failure);
  const [reason, setReason] = useState("");
  const [to, setTo] = useState<Choice[]>([]);
  const [results, setResults] = useState<BulkResult[]>();
  const allowing = targets.filter(({ ids }) => ids[fix]);
  // Several rows can be of one request.
  const isOfRow = fix === "retry" || fix === "reassign";
  const labels = new Map(allowing.map((each) => [each.ids[fix] ?? "", isOfRow ? labelOf(each) : each.subject]));
  const ids = [...labels.keys()];
  const correction = useCorrection(fix === "correct" ? ids : []);
  const { variables } = correction.changes();
  const ask = () => perform("previewCorrection", { ids, variables });
  const change = useChangePreview(variables, Object.keys(variables).length ? ask : undefined);
  if (results) return <FixResults fix={fix} labels={labels} results={results} onClose={onClose} />;

  const call = (): Intervention => {
    if (fix === "reassign") return { action: fix, ids, reason, to: to[0]?.id ?? "" };
    return fix === "correct" ? { action: fix, ids, reason, ...correction.changes() } : { action: fix, ids, reason };
  };
  const finish = (answers: BulkResult[]) => {
    const [only] = answers.length === 1 ? answers : [];
    // The dialog stays, with what was typed.
    if (only?.skipped) return action.setFailure(only.skipped);
    onDone?.();
    if (!only) return setResults(answers);
    confirmDone(t(`fixes.done.${fix}`));
    onClose();
  };
  const name = t(`fixes.names.${fix}`);
  const [subject = ""] = labels.values();
  const isStale = action.failure?.code === "stale-revision";
  const hasOwnNote = fix === "retry" || fix === "reassign" || fix === "correct";
  const isSending = allowing.every(({ isDelivery }) => isDelivery);
  return (
    <Dialog
      title={
        ids.length > 1
          ? t("fixes.many", { action: name, count: ids.length })
          : t("fixes.one", { action: name, subject })
      }
      confirm={name}
      dangerous={fix === "cancel"}
      action={{ ...action, failure: isStale ? undefined : (correction.failure ?? action.failure) }}
      inputs={["to"]}
      onConfirm={async () => (await change.hasNews()) || action.run(() => perform("intervene", call()), finish)}
      // Closing it midway would lose the results.
      onClose={() => action.isBusy || onClose()}
    >
      <Notice tone={fix === "cancel" ? "amber" : "blue"}>
        {hasOwnNote ? t(`fixes.notes.${isSending ? "sendAgain" : fix}`) : t(`actions.${fix}Note`)}
      </Notice>
      {allowing.length < targets.length && (
        <Notice tone="grey">{t("fixes.leftOut", { count: targets.length - allowing.length })}</Notice>
      )}
      {fix === "reassign" && (
        <DirectoryPicker
          label={t("acting.to.reassign")}
          withAsterisk
          single
          kinds={["person"]}
          tenant={allowing[0]?.tenant ?? ""}
          value={to}
          onChange={setTo}
          error={errorOf("to")}
        />
      )}
      {fix === "correct" && (
        <CorrectionInputs
          onMended={() => action.setFailure(undefined)}
          correction={correction}
          failure={action.failure}
        />
      )}
      <div role="status" style={{ display: "contents" }}>
        {action.failure?.code !== "would-write-again" && <ChangeNotice results={change.results} />}
      </div>
      <CommentInput value={reason} onChange={setReason} isReason focused={fix !== "reassign" && fix !== "correct"} />
      {isStale && <Notice tone="red">{t("fixes.stale")}</Notice>}
    </Dialog>
  );
}

import { Button, ScrollArea, Text, Title } from "@mantine/core";
import { useRouter } from "next/navigation";
import { useLocale, useTranslations } from "next-intl";
import { useEffect, useEffectEvent, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { Finding } from "@/engine/model/finding.ts";
import type { Difference } from "@/server/processes/compare/differences.ts";
import { useDraftChoices } from "../builder/use-lookups.ts";
import { Dialog } from "../common/dialog.tsx";
import { FailureNotice } from "../common/failure.tsx";
import { Findings } from "../common/findings.tsx";
import { Notice } from "../common/notice.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { useWords } from "../common/use-words.ts";
import { Differences } from "./differences.tsx";
import { isConflict } from "./draft-store.ts";
import { Remedy } from "./remedy.tsx";
import { useDesign } from "./use-design.ts";
import { useOpenWhenSaved } from "./use-open-when-saved.ts";

export function PublishButton() {
  const t = useTranslations("design");
  const { isSaving, isOpen, open, close } = useOpenWhenSaved();
  return (
    <>
      <Button size="xs" loading={isSaving} onClick={open}>
        {t("publish")}
      </Button>
      {isOpen && <PublishDialog onClose={close} />}
    </>
  );
}

function PublishDialog({ onClose }: { onClose(): void }) {
  const t = useTranslations("design");
  const { list } = useWords();
  const router = useRouter();
  const action = useAction();
  const { draft, findings, access, state, store } = useDesign();
  const { latestVersion = null, leftOut = [], unbound = [] } = state.check ?? {};
  const name = state.check?.name ?? draft.name;
  const hasNamesake = useDraftChoices()?.processes.some((other) => other.name === name);
  const overVersion = latestVersion !== null && latestVersion !== draft.baseVersion ? latestVersion : undefined;
  // A mend changes the draft, so this closes: what it showed is no longer what would be published.
  const remedyOf = (finding: Finding) => <Remedy finding={finding} leads onChosen={onClose} />;

  if (findings.some(({ severity }) => severity === "error"))
    return (
      <Dialog title={t("cannotPublish")} confirm={t("backToDraft")} onConfirm={onClose} onClose={onClose}>
        <Findings inDraft remedyOf={remedyOf} findings={findings.filter(({ severity }) => severity === "error")} />
      </Dialog>
    );
  const publish = async () => {
    const answer = await perform("publishProcessDraft", { draftId: draft.id, revision: state.revision, overVersion });
    if (answer.refused?.code === "stale-version") await store.check();
    if (answer.refused && isConflict(answer.refused)) {
      store.fail(answer.refused);
      onClose();
    }
    return answer;
  };
  const confirm = () =>
    action.run(publish, ({ processes: [main] }) => {
      confirmDone(t("published", { version: main?.version ?? 1 }));
      router.replace(`/processes/${main?.processId}`);
    });
  const isForAdmins = !access.everyoneMayStart && !access.starterPeople.length && !access.starterGroups.length;
  return (
    <Dialog
      title={t("publishTitle", { name })}
      confirm={overVersion ? t("publishOver", { version: overVersion }) : t("publish")}
      action={{ ...action, failure: action.failure?.code === "stale-version" ? undefined : action.failure }}
      onConfirm={confirm}
      onClose={onClose}
    >
      {Boolean(overVersion) && <Notice tone="amber">{t("overtaken", { version: overVersion ?? 0 })}</Notice>}
      <Text>{t(draft.process ? "publishNext" : "publishNew")}</Text>
      {draft.restoredVersion && <Text>{t("publishRestore", { version: draft.restoredVersion })}</Text>}
      {isForAdmins && <Notice tone="blue">{t("adminsOnly")}</Notice>}
      {hasNamesake && <Notice tone="amber">{t("namesake")}</Notice>}
      {leftOut.length > 0 && <Notice tone="amber">{t("leftOut", { names: list(leftOut) })}</Notice>}
      {unbound.length > 0 && <Notice tone="amber">{t("unbound", { names: list(unbound) })}</Notice>}
      <Findings inDraft remedyOf={remedyOf} findings={findings.filter(({ rule }) => rule !== "ignored")} />
      {latestVersion !== null && <DraftChanges key={latestVersion} draftId={draft.id} version={latestVersion} />}
    </Dialog>
  );
}

function DraftChanges({ draftId, version }: { draftId: string; version: number }) {
  const t = useTranslations("design");
  const { run, failure } = useAction();
  const [differences, setDifferences] = useState<Difference[]>();
  const locale = useLocale();
  const compare = useEffectEvent(() => run(() => perform("compareDraft", { draftId, locale }), setDifferences));
  useEffect(() => void compare(), []);
  return (
    <>
      <Title order={3}>{t("changes", { version })}</Title>
      <FailureNotice failure={failure} />
      {differences && (
        <ScrollArea.Autosize mah="40dvh" type="auto" offsetScrollbars="present" viewportProps={{ tabIndex: 0 }}>
          <Differences differences={differences} />
        </ScrollArea.Autosize>
      )}
    </>
  );
}

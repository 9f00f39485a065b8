import { Checkbox, Radio, Stack, Text } from "@mantine/core";
import { useLocale, useTranslations } from "next-intl";
import { useEffect, useEffectEvent, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { directoryLimits } from "@/common/directory-limits.ts";
import type { InvitationPreview } from "@/server/sign-in/invitations.ts";
import { Dialog } from "../common/dialog.tsx";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";

const { invitationDays: days, importPeople: mostAtOnce } = directoryLimits;

/** Brings in everyone who has not joined, by mail or with a workbook of links. */
export function InviteDialog({ onClose }: { onClose(): void }) {
  const { run, failure } = useAction();
  const [preview, setPreview] = useState<InvitationPreview>();
  const load = useEffectEvent(() => run(() => perform("previewInvitations", undefined), setPreview));
  useEffect(() => void load(), []);
  return preview ? <Choices {...preview} onClose={onClose} /> : <FailureNotice failure={failure} />;
}

function save(bytes: Uint8Array<ArrayBuffer>, name: string): void {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function Choices({
  fresh,
  invited,
  hasMail,
  hasPublicUrl,
  hasProvider,
  onClose,
}: InvitationPreview & { onClose(): void }) {
  const t = useTranslations("invite");
  const locale = useLocale();
  const action = useAction();
  const [way, setWay] = useState(hasMail && (fresh.all ? fresh : invited).withEmail ? "mail" : "download");
  const [again, setAgain] = useState(!fresh.all);
  const byMail = way === "mail";
  const total = (kind: "all" | "withEmail") => fresh[kind] + (again ? invited[kind] : 0);
  const reached = byMail ? "withEmail" : "all";
  const count = Math.min(total(reached), mostAtOnce);
  const withoutEmail = total("all") - total("withEmail");

  const finish = (message: string) => {
    confirmDone(message);
    onClose();
  };
  const mail = () =>
    action.run(
      () => perform("invitePeople", { again }),
      (answer) => finish(t("sent", { count: answer.invited.length })),
    );
  const download = () =>
    action.run(
      () => perform("createInvitationWorkbook", { again, locale, origin: window.location.origin }),
      (answer) => {
        save(answer.bytes, t("fileName"));
        finish(t("saved", { count: answer.count }));
      },
    );
  const mailHelp = hasProvider ? t("mailWithProvider") : t("mailHelp", { days });
  return (
    <Dialog
      title={t("title")}
      confirm={t(byMail ? "send" : "save", { count })}
      action={action}
      onConfirm={byMail ? mail : download}
      onClose={onClose}
    >
      <Text>{t("counts", { fresh: fresh.all, invited: invited.all })}</Text>
      <Radio.Group aria-label={t("how")} value={way} onChange={setWay}>
        <Stack gap="sm">
          <Radio value="mail" label={t("mail")} description={hasMail ? mailHelp : t("mailOff")} disabled={!hasMail} />
          <Radio value="download" label={t("download")} description={t("downloadHelp", { days })} />
        </Stack>
      </Radio.Group>
      {invited[reached] > 0 && (
        <Checkbox
          label={t("again", { count: invited[reached] })}
          description={t("againHelp")}
          checked={again}
          onChange={(event) => setAgain(event.target.checked)}
        />
      )}
      {byMail && withoutEmail > 0 && <Notice tone="blue">{t("withoutEmail", { count: withoutEmail })}</Notice>}
      {byMail && !hasPublicUrl && <Notice tone="amber">{t("noPublicUrl")}</Notice>}
    </Dialog>
  );
}

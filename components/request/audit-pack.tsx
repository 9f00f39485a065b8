import { Anchor, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { EvidenceKeys } from "@/server/requests/audit-pack.ts";
import { Copyable } from "../common/copyable.tsx";
import { Dialog } from "../common/dialog.tsx";

interface AuditPackProps {
  request: { id: string; number: string };
  keys: EvidenceKeys;
}

/** Downloads the pack, and says how to check it. */
export function AuditPackLink({ request: { id, number }, keys: { key, formerKeys } }: AuditPackProps) {
  const t = useTranslations();
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  // With `=`, because a key can begin with a dash.
  const options = [`--key=${key}`, ...formerKeys.map((each) => `--former-key=${each}`)].join(" ");
  return (
    <>
      <Anchor href={`/requests/${id}/audit-pack`} download fz={13} onClick={() => setOpen(true)}>
        {t("record.auditPack")}
      </Anchor>
      {isOpen && (
        <Dialog title={t("record.verify.title")} confirm={t("record.verify.done")} onConfirm={close} onClose={close}>
          <Text>{t("record.verify.text")}</Text>
          <Copyable
            label={t("record.verify.command")}
            value={`countersign verify request-${number}.audit.json ${options}`}
          />
          <Copyable label={t("record.verify.key")} description={t("record.verify.keyNote")} value={key} />
        </Dialog>
      )}
    </>
  );
}

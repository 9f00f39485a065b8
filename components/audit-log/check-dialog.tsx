import { Code, Text, TextInput } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { LogCheck } from "@/server/reports/audit-log/check.ts";
import { Dialog } from "../common/dialog.tsx";
import { useInputError } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { useAction } from "../common/use-action.ts";

export function CheckDialog({ onClose }: { onClose(): void }) {
  const t = useTranslations("audit.check");
  const action = useAction();
  const errorOf = useInputError(action.failure);
  const [hash, setHash] = useState("");
  const [result, setResult] = useState<LogCheck>();
  const check = () => {
    setResult(undefined);
    void action.run(() => perform("checkAuditLog", { hash: hash.trim() || undefined }), setResult);
  };
  return (
    <Dialog
      title={t("open")}
      confirm={t("confirm")}
      action={action}
      inputs={["hash"]}
      onConfirm={check}
      onClose={onClose}
    >
      <Text>{t("text")}</Text>
      <TextInput
        label={t("hash")}
        description={t("hashHelp")}
        value={hash}
        error={errorOf("hash")}
        autoComplete="off"
        onChange={(event) => setHash(event.target.value)}
      />
      {result?.hasHash === false && <Notice tone="red">{t("hashMissing")}</Notice>}
      {result?.hasHash && <Notice tone="green">{t("hashFound")}</Notice>}
      {result?.chains.length === 0 && <Notice tone="blue">{t("empty")}</Notice>}
      {result?.chains.map(({ tenant, entries, hash: last, brokenAt }) => (
        <Notice key={tenant} tone={brokenAt ? "red" : "green"}>
          {tenant && `${tenant} · `}
          {brokenAt ? t("broken", { number: brokenAt }) : t("sound", { entries })}
          {!brokenAt && (
            <Code display="block" mt={4} style={{ overflowWrap: "anywhere" }}>
              {last}
            </Code>
          )}
        </Notice>
      ))}
    </Dialog>
  );
}

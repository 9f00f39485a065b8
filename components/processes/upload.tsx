import { Button, type ButtonProps, FileInput } from "@mantine/core";
import { IconFileCode, IconUpload } from "@tabler/icons-react";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { limits } from "@/engine/base/limits.ts";
import { Dialog } from "../common/dialog.tsx";
import { useInputError } from "../common/failure.tsx";
import { bytesOf } from "../common/file-bytes.ts";
import { confirmDone, useAction } from "../common/use-action.ts";
import { TenantInput } from "../forms/tenant-input.tsx";
import { type LostSetting, LostSettings } from "./lost-settings.tsx";

/** With no `tenant`, the admin may name one. */
export function UploadButton({ tenant, children, ...button }: ButtonProps & { tenant: string | undefined }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button {...button} leftSection={<IconUpload size={16} />} onClick={() => setOpen(true)}>
        {children}
      </Button>
      {isOpen && <UploadDialog fixedTenant={tenant} onClose={() => setOpen(false)} />}
    </>
  );
}

export function UploadDialog({ fixedTenant, onClose }: { fixedTenant: string | undefined; onClose(): void }) {
  const t = useTranslations("upload");
  const router = useRouter();
  const action = useAction();
  const errorOf = useInputError(action.failure);
  const [file, setFile] = useState<File | null>(null);
  const [error, setError] = useState<string>();
  const [tenant, setTenant] = useState(fixedTenant ?? "");
  const [lost, setLost] = useState<LostSetting[]>();
  const [discardSettings, setDiscard] = useState(false);
  const megabytes = limits.modelBytes / 2 ** 20;

  const confirm = () => {
    if (!file || file.size > limits.modelBytes) return setError(file ? t("tooLarge", { megabytes }) : t("chooseFile"));
    void action.run(
      async () => {
        const upload = { bytes: await bytesOf(file), fileName: file.name, tenant, discardSettings };
        const answer = await perform("uploadProcess", upload);
        if (answer.refused?.code === "settings-lost") setLost(answer.refused.details.lost as LostSetting[]);
        return answer;
      },
      ({ processes: [first, ...others], unbound }) => {
        if (unbound.length) confirmDone(t("publishedUnbound", { count: unbound.length }));
        else if (others.length) confirmDone(t("publishedMany", { count: others.length + 1 }));
        else confirmDone(t("published", { version: first?.version ?? 1 }));
        onClose();
        router.push(first && !others.length ? `/processes/${first.processId}` : "/processes");
      },
    );
  };
  const forgetLosses = () => {
    setLost(undefined);
    setDiscard(false);
  };
  const chooseTenant = (chosen: string) => {
    setTenant(chosen);
    forgetLosses();
  };
  const choose = (chosen: File | null) => {
    setFile(chosen);
    setError(undefined);
    action.setFailure(undefined);
    forgetLosses();
  };
  return (
    <Dialog
      title={t("title")}
      confirm={t("publish")}
      action={{ ...action, failure: action.failure?.code === "settings-lost" ? undefined : action.failure }}
      inputs={fixedTenant === undefined ? ["tenant"] : []}
      onConfirm={confirm}
      onClose={onClose}
    >
      <FileInput
        label={t("file")}
        description={t("help", { megabytes })}
        placeholder={t("chooseFile")}
        accept=".bpmn,.xml"
        leftSection={<IconFileCode size={16} />}
        value={file}
        onChange={choose}
        error={error}
        data-autofocus
      />
      {fixedTenant === undefined && <TenantInput value={tenant} onChange={chooseTenant} error={errorOf("tenant")} />}
      {lost && <LostSettings lost={lost} discards={discardSettings} onChange={setDiscard} />}
    </Dialog>
  );
}

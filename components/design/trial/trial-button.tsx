import { Button, Drawer } from "@mantine/core";
import { IconPlayerPlay } from "@tabler/icons-react";
import dynamic from "next/dynamic";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { useOpenWhenSaved } from "../use-open-when-saved.ts";
import type { Sample } from "./trial-start.tsx";

const Trial = dynamic(async () => (await import("./trial.tsx")).Trial);

export function TrialButton() {
  const t = useTranslations();
  const { isSaving, isOpen, open, close } = useOpenWhenSaved();
  // Kept here, so that the same sample can be tried again after a change to the draft.
  const [sample, setSample] = useState<Sample>();
  return (
    <>
      <Button variant="default" size="xs" leftSection={<IconPlayerPlay size={14} />} loading={isSaving} onClick={open}>
        {t("trial.title")}
      </Button>
      <Drawer
        opened={isOpen}
        onClose={close}
        position="right"
        size={620}
        title={t("trial.title")}
        closeButtonProps={{ "aria-label": t("common.close") }}
        overlayProps={{ backgroundOpacity: 0.35 }}
        styles={{ title: { fontWeight: 600, fontSize: "1rem" } }}
      >
        <Trial sample={sample} onSample={setSample} onClose={close} />
      </Drawer>
    </>
  );
}

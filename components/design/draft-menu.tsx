import { ActionIcon, Menu, Text } from "@mantine/core";
import { IconDots, IconDownload, IconLanguage, IconTrash } from "@tabler/icons-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { Dialog } from "../common/dialog.tsx";
import { Notice } from "../common/notice.tsx";
import { useAction } from "../common/use-action.ts";
import { useDesign } from "./use-design.ts";

export function DraftMenu() {
  const t = useTranslations("design");
  const languages = useTranslations("languages");
  const router = useRouter();
  const action = useAction();
  const { draft, xml, state, store } = useDesign();
  const [isDiscarding, setDiscarding] = useState(false);

  // From the browser's copy, so that it works while nothing can be saved.
  const download = () => {
    const href = URL.createObjectURL(new Blob([xml], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), {
      href,
      download: `${(state.check?.name ?? draft.name) || t("untitled")}.bpmn`,
    }).click();
    URL.revokeObjectURL(href);
  };
  const discard = () =>
    action.run(
      async () => {
        await store.flush();
        return perform("discardProcessDraft", { draftId: draft.id, revision: store.read().revision });
      },
      () => router.replace(draft.process ? `/processes/${draft.process.id}` : "/processes"),
    );
  return (
    <>
      <Menu position="bottom-end" shadow="md">
        <Menu.Target>
          <ActionIcon variant="subtle" color="gray" aria-label={t("more")}>
            <IconDots size={18} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item
            component={Link}
            href={`/design/${draft.id}/settings/languages`}
            leftSection={<IconLanguage size={16} />}
          >
            {languages("title")}
          </Menu.Item>
          <Menu.Item leftSection={<IconDownload size={16} />} onClick={download}>
            {t("download")}
          </Menu.Item>
          <Menu.Item leftSection={<IconTrash size={16} />} c="var(--red)" onClick={() => setDiscarding(true)}>
            {t("discard")}
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {isDiscarding && (
        <Dialog
          title={t("discard")}
          confirm={t("discard")}
          dangerous
          action={action}
          onConfirm={discard}
          onClose={() => setDiscarding(false)}
        >
          <Text>{t("discardText")}</Text>
          {state.colleague && <Notice tone="amber">{t("discardTheirs", { by: state.colleague })}</Notice>}
        </Dialog>
      )}
    </>
  );
}

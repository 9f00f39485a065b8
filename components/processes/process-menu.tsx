import { Button, Menu, Text } from "@mantine/core";
import {
  IconArchive,
  IconCalendarTime,
  IconCategory,
  IconChevronDown,
  IconPlayerPause,
  IconUpload,
} from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { ProcessOverview } from "@/server/processes/overview.ts";
import { Dialog } from "../common/dialog.tsx";
import { counted } from "../common/tag.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { useEdit } from "../common/use-edit.ts";
import { type Look, LookFields } from "./look-fields.tsx";
import { SuspensionDialog } from "./suspension.tsx";
import { UploadDialog } from "./upload.tsx";

type Asked = "look" | "upload" | "suspend" | "resume" | "archive" | "unarchive";

interface DialogProps {
  process: ProcessOverview;
  onClose(): void;
}

/** What is seldom done with a process. The way back from a suspension or the archive stands beside it. */
export function ProcessMenu({ process, isAdmin }: { process: ProcessOverview; isAdmin: boolean }) {
  const t = useTranslations();
  // Holds what was asked for, so that a live update cannot turn the open dialog into its opposite.
  const [asked, ask] = useState<Asked>();
  const { id, suspended, archived } = process;
  const item = (kind: Asked, Icon: typeof IconArchive, label: string) => (
    <Menu.Item leftSection={<Icon size={16} />} onClick={() => ask(kind)}>
      {label}
    </Menu.Item>
  );
  const shared = { process, onClose: () => ask(undefined) };
  return (
    <>
      {suspended && (
        <Button onClick={() => ask(archived ? "unarchive" : "resume")}>
          {t(archived ? "processes.archive.unarchive" : "actions.resume")}
        </Button>
      )}
      <Menu position="bottom-end" shadow="md">
        <Menu.Target>
          <Button variant="default" rightSection={<IconChevronDown size={14} />}>
            {t("actions.more")}
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {item("look", IconCategory, t("catalogue.look"))}
          <Menu.Item
            component={Link}
            href={`/processes/${id}/runs`}
            prefetch={false}
            leftSection={<IconCalendarTime size={16} />}
          >
            {t("titles.runs")}
          </Menu.Item>
          {isAdmin && item("upload", IconUpload, t("processes.newVersion"))}
          {!archived && <Menu.Divider />}
          {!suspended && item("suspend", IconPlayerPause, t("actions.suspend"))}
          {!archived && item("archive", IconArchive, t("processes.archive.archive"))}
        </Menu.Dropdown>
      </Menu>
      {asked === "look" && <LookDialog {...shared} />}
      {asked === "upload" && <UploadDialog fixedTenant={process.tenant} onClose={shared.onClose} />}
      {(asked === "suspend" || asked === "resume") && <SuspensionDialog {...shared} kind={asked} />}
      {(asked === "archive" || asked === "unarchive") && <ArchiveDialog {...shared} kind={asked} />}
    </>
  );
}

function LookDialog({ process, onClose }: DialogProps) {
  const t = useTranslations();
  const action = useAction();
  const [look, setLook] = useState<Look>(process.look);
  const edit = useEdit({ ...look });
  const done = () => {
    confirmDone(t("common.saved"));
    onClose();
  };
  return (
    <Dialog
      title={t("catalogue.look")}
      confirm={t("common.save")}
      {...{ action, onClose }}
      onConfirm={() => action.run(() => perform("saveProcessAccess", { processId: process.id, ...edit }), done)}
    >
      <LookFields value={look} onChange={(changes) => setLook({ ...look, ...changes })} />
    </Dialog>
  );
}

function ArchiveDialog({ process, kind, onClose }: DialogProps & { kind: "archive" | "unarchive" }) {
  const t = useTranslations("processes.archive");
  const action = useAction();
  const archived = kind === "archive";
  const running = process.requests.active;
  const done = () => {
    confirmDone(t(`done.${kind}`));
    onClose();
  };
  return (
    <Dialog
      title={t(`title.${kind}`, { name: process.name })}
      confirm={t(kind)}
      {...{ action, onClose }}
      onConfirm={() => action.run(() => perform("setProcessArchived", { processId: process.id, archived }), done)}
    >
      <Text>{t(`note.${kind}`)}</Text>
      {archived && running > 0 && <Text>{t("running", { count: counted(running) })}</Text>}
    </Dialog>
  );
}

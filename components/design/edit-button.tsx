import { Button, Radio, Stack, Text } from "@mantine/core";
import { IconPencil } from "@tabler/icons-react";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { DraftList as Drafts } from "@/server/processes/drafts/list.ts";
import { Dialog } from "../common/dialog.tsx";
import { useNameOf } from "../common/person.tsx";
import { Age } from "../common/time.tsx";
import { whenLeaving } from "../common/unsaved.tsx";
import { useNewDraft } from "./use-new-draft.ts";

interface EditProps {
  process: { id: string; version: number };
  drafts: Drafts;
  variant?: "default" | "filled";
  /** Beside a finding: the rest of the address of its place in the draft. */
  mendsAt?: string;
}

/**
 * Goes on with one's own draft of the present version, or begins one. A colleague's is offered and never just opened,
 * and a restore or what a conflict set aside is continued only from the list.
 */
export function EditButton({ process, drafts, variant = "default", mendsAt }: EditProps) {
  const t = useTranslations("design");
  const [router, nameOf, editing] = [useRouter(), useNameOf(), useNewDraft(mendsAt)];
  /** A draft's id, or "" for a new one. Undefined while nothing is asked. */
  const [chosen, setChosen] = useState<string>();
  const current = drafts.items.filter((each) => !each.isBehind && !each.restoredVersion && !each.isSetAside);
  const open = (id: string) =>
    id ? router.push(`/design/${id}${mendsAt ?? ""}`) : void editing.begin({ processId: process.id });
  const edit = () => {
    const own = current.find(({ isOwn }) => isOwn);
    if (own || !current.length) open(own?.id ?? "");
    else setChosen("");
  };
  const close = () => {
    setChosen(undefined);
    editing.setFailure(undefined);
  };
  return (
    <>
      <Button
        variant={variant}
        loading={editing.isBusy}
        {...(mendsAt ? { size: "xs", flex: "none" } : { leftSection: <IconPencil size={16} /> })}
        onClick={() => whenLeaving(edit)}
      >
        {t(mendsAt ? "mendInDraft" : "edit")}
      </Button>
      {(chosen !== undefined || editing.failure) && (
        <Dialog
          title={t("edit")}
          confirm={t("continue")}
          action={editing}
          onConfirm={() => open(chosen ?? "")}
          onClose={close}
        >
          {current.length > 0 && <Text>{t("othersAtWork")}</Text>}
          <Radio.Group aria-label={t("beginWith")} value={chosen ?? ""} onChange={setChosen}>
            <Stack gap="xs">
              <Radio value="" label={t("beginAnew", { version: process.version })} />
              {current.map(({ id, savedBy, savedAt }) => (
                <Radio
                  key={id}
                  value={id}
                  label={t("joinDraft", { by: nameOf(savedBy) })}
                  description={<Age at={savedAt} />}
                />
              ))}
            </Stack>
          </Radio.Group>
        </Dialog>
      )}
    </>
  );
}

import { useTranslations } from "next-intl";
import { useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { Dialog } from "../common/dialog.tsx";
import { useInputError } from "../common/failure.tsx";
import { useAction } from "../common/use-action.ts";
import { type Choice, DirectoryPicker } from "../forms/directory-picker.tsx";

/** An admin says whom they themselves report to. */
export function ManagerDialog({ id, tenant, onClose }: { id: string; tenant: string; onClose(): void }) {
  const t = useTranslations();
  const action = useAction();
  const errorOf = useInputError(action.failure);
  const [chosen, setChosen] = useState<Choice[]>([]);
  const managerId = chosen[0]?.id;
  return (
    <Dialog
      title={t("checklist.request.other")}
      confirm={t("common.save")}
      action={action}
      inputs={["managerId"]}
      onConfirm={() => (managerId ? action.run(() => perform("updatePerson", { id, managerId }), onClose) : onClose())}
      onClose={onClose}
    >
      <DirectoryPicker
        single
        label={t("people.manager")}
        kinds={["person"]}
        tenant={tenant}
        value={chosen}
        onChange={setChosen}
        error={errorOf("managerId")}
      />
    </Dialog>
  );
}

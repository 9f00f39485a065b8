import { useTranslations } from "next-intl";
import { useState } from "react";
import { type Choice, DirectoryPicker } from "../forms/directory-picker.tsx";
import { ActionDialog } from "./action-dialog.tsx";
import type { Acting } from "./intent.ts";

/** A copy lets those people read the request. */
export function CopyDialog(acting: Acting) {
  const t = useTranslations("acting");
  const { id: requestId, tenant } = acting.request;
  const [people, setPeople] = useState<Choice[]>([]);
  const call = { action: "copy" as const, requestId, users: people.map(({ id }) => id) };
  return (
    <ActionDialog {...acting} name="copy" call={call} preview={people.length ? call : null}>
      {(error) => (
        <DirectoryPicker
          label={t("to.copy")}
          description={t("notes.copy")}
          withAsterisk
          data-autofocus
          openOnFocus={false}
          kinds={["person"]}
          tenant={tenant}
          value={people}
          onChange={setPeople}
          error={error}
        />
      )}
    </ActionDialog>
  );
}

import { useTranslations } from "next-intl";
import { useState } from "react";
import { type Choice, DirectoryPicker } from "../forms/directory-picker.tsx";
import { ActionDialog } from "./action-dialog.tsx";
import type { Acting } from "./intent.ts";

/** A copy, or a comment with its mentions. Either lets those people read the request. */
export function ShareDialog({ kind, ...acting }: Acting & { kind: "copy" | "comment" }) {
  const t = useTranslations("acting");
  const { id: requestId, tenant, may } = acting.request;
  const [people, setPeople] = useState<Choice[]>([]);
  const ids = people.map(({ id }) => id);
  const call =
    kind === "copy" ? { action: kind, requestId, users: ids } : { action: kind, requestId, mentions: ids, comment: "" };
  return (
    <ActionDialog
      {...acting}
      name={kind}
      call={call}
      preview={kind === "copy" && !ids.length ? null : call}
      people={people}
    >
      {(error) =>
        may.copy && (
          <DirectoryPicker
            label={t(`to.${kind}`)}
            description={t(`notes.${kind}`)}
            withAsterisk={kind === "copy"}
            data-autofocus={kind === "copy" || undefined}
            openOnFocus={false}
            kinds={["person"]}
            tenant={tenant}
            value={people}
            onChange={setPeople}
            error={error}
          />
        )
      }
    </ActionDialog>
  );
}

import { Button, Stack } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { Change } from "@/server/requests/views/changes.ts";
import { Notice } from "../common/notice.tsx";
import { Card } from "../common/page.tsx";
import { useWords } from "../common/use-words.ts";
import { Changes } from "../request/changes.tsx";

interface CorrectedProps {
  changes: Change[];
  /** Of those, the ones for which the form holds something else, as a draft from before the correction does. */
  undone: Change[];
  onTake(): void;
}

/** What someone else has changed in a returned request. */
export function Corrected({ changes, undone, onTake }: CorrectedProps) {
  const t = useTranslations("filing.corrected");
  const { list } = useWords();
  const take = (
    <Button size="xs" variant="default" onClick={onTake}>
      {t("take")}
    </Button>
  );
  return (
    <Card title={t("title")}>
      <Stack gap="sm">
        <Changes changes={changes} />
        {undone.length > 0 && (
          <Notice tone="amber" action={take}>
            {t("undone", { fields: list(undone.map(({ label }) => label)) })}
          </Notice>
        )}
      </Stack>
    </Card>
  );
}

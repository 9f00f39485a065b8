import { Button, Group, Text } from "@mantine/core";
import { IconLanguage } from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { Card } from "../../common/page.tsx";
import { useDesign } from "../../design/use-design.ts";
import { useWordings } from "./use-wordings.ts";

/** All that someone who needs one language sees of the other. */
export function LanguagesCard() {
  const t = useTranslations("languages");
  const { draft } = useDesign();
  const { language, wordings, translated } = useWordings();
  const name = t(`names.${language}`);
  return (
    <Card title={t("title")}>
      <Group justify="space-between" gap="sm">
        <Text c="dimmed" flex="1 1 15rem">
          {translated
            ? t("progress", { language: name, translated, all: wordings.length })
            : t("offer", { language: name })}
        </Text>
        <Button
          component={Link}
          href={`/design/${draft.id}/settings/languages`}
          variant="default"
          leftSection={<IconLanguage size={16} />}
        >
          {t(translated ? "edit" : "add", { language: name })}
        </Button>
      </Group>
    </Card>
  );
}

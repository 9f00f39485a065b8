import { Button, Group, Text } from "@mantine/core";
import { IconTrash } from "@tabler/icons-react";
import { useTranslations } from "next-intl";

/** `obstacle` says why it cannot be deleted yet. */
export function DeleteButton({ obstacle, onClick }: { obstacle?: string; onClick(): void }) {
  const t = useTranslations("common");
  return (
    <Group gap="xs" wrap="nowrap">
      <Button
        variant="default"
        size="xs"
        flex="none"
        leftSection={<IconTrash size={14} />}
        disabled={obstacle !== undefined}
        onClick={onClick}
      >
        {t("delete")}
      </Button>
      <Text size="xs" c="dimmed">
        {obstacle}
      </Text>
    </Group>
  );
}

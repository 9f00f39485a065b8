import { Button, Group, Stack, Text, Title } from "@mantine/core";
import { IconLanguage } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Card } from "../common/page.tsx";
import { Logo } from "../shell/logo.tsx";
import { useOtherLanguage } from "../shell/use-other-language.ts";

/** The frame of the pages that come before signing in. */
export function Doorway({
  title,
  text,
  width = 420,
  children,
}: {
  title: string;
  text?: string;
  width?: number;
  children: ReactNode;
}) {
  const language = useOtherLanguage();
  return (
    <Stack component="main" maw={width} mx="auto" px={12} py="10vh">
      <Group justify="space-between">
        <Logo />
        <Button
          variant="default"
          size="xs"
          leftSection={<IconLanguage size={15} />}
          lang={language.locale}
          onClick={language.choose}
        >
          {language.name}
        </Button>
      </Group>
      <Card>
        <Title order={1}>{title}</Title>
        <Text c="dimmed" mt={4} mb="md">
          {text}
        </Text>
        {children}
      </Card>
    </Stack>
  );
}

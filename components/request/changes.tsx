import { Stack, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { Change } from "@/server/requests/views/changes.ts";
import { Card } from "../common/page.tsx";
import classes from "./request.module.css";
import { Values } from "./values.tsx";

export function Changes({ changes }: { changes: Change[] }) {
  const t = useTranslations("request.changes");
  return (
    <Card title={t("title")}>
      <Stack gap="sm">
        {changes.map(({ name, label, before, after }) => (
          <div key={name}>
            <Text fw={500} mb={4}>
              {label}
            </Text>
            <div className={classes.change}>
              <Values fields={[{ name, label: t("before"), value: before }]} />
              <Values fields={[{ name, label: t("after"), value: after }]} />
            </div>
          </div>
        ))}
      </Stack>
    </Card>
  );
}

"use client";

import { Button } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { Empty } from "@/components/common/empty.tsx";

export default function ErrorPage({ retry }: { retry(): void }) {
  const t = useTranslations("failure");
  return (
    <main>
      <Empty icon={<IconAlertTriangle />} title={t("title")} text={t("text")} isPage>
        <Button onClick={() => retry()}>{t("retry")}</Button>
      </Empty>
    </main>
  );
}

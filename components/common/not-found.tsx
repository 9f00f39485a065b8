"use client";

import { Button } from "@mantine/core";
import { IconSearchOff } from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { Empty } from "./empty.tsx";

export function NotFound() {
  const t = useTranslations("notFound");
  return (
    <Empty icon={<IconSearchOff />} title={t("title")} text={t("text")} isPage>
      <Button component={Link} href="/inbox" variant="default">
        {t("back")}
      </Button>
    </Empty>
  );
}

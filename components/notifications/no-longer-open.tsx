"use client";

import { Button } from "@mantine/core";
import { IconChecks } from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import type { FormerPart } from "@/server/notifications/list.ts";
import { Empty } from "../common/empty.tsx";

/** Where a notification or a mail leads once its reader may no longer read the request. */
export function NoLongerOpen({ title, number, for: holder }: FormerPart) {
  const t = useTranslations();
  return (
    <Empty
      icon={<IconChecks />}
      title={t("notifications.lapsed.over", { request: `${title} #${number}` })}
      text={holder ? t("notifications.stoodIn", { name: holder.name }) : t("notifications.leftRole")}
      isPage
    >
      <Button component={Link} href="/inbox" variant="default">
        {t("notFound.back")}
      </Button>
    </Empty>
  );
}

"use client";

import { Button } from "@mantine/core";
import { IconKey, IconPlus } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { ServiceAccountView } from "@/server/directory/service-accounts.ts";
import type { Page as Rows } from "@/server/platform/paging.ts";
import { Empty } from "../common/empty.tsx";
import { Card, Page } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { AccountCard } from "./account-card.tsx";
import { AccountDialog } from "./account-dialog.tsx";

export function AccountList({ page, tenant }: { page: Rows<ServiceAccountView>; tenant: string }) {
  const t = useTranslations();
  const [editing, setEditing] = useState<{ account?: ServiceAccountView }>();
  return (
    <Page
      title={t("titles.service-accounts")}
      subtitle={t("serviceAccounts.subtitle")}
      actions={
        <Button leftSection={<IconPlus size={16} />} onClick={() => setEditing({})}>
          {t("serviceAccounts.add")}
        </Button>
      }
    >
      {page.items.map((account) => (
        <AccountCard key={account.id} account={account} onEdit={() => setEditing({ account })} />
      ))}
      {!page.items.length && (
        <Card>
          <Empty icon={<IconKey />} title={t("serviceAccounts.empty")} text={t("serviceAccounts.emptyText")} />
        </Card>
      )}
      <Pager next={page.next} />
      {editing && <AccountDialog account={editing.account} ownTenant={tenant} onClose={() => setEditing(undefined)} />}
    </Page>
  );
}

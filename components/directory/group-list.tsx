"use client";

import { Button, Text } from "@mantine/core";
import { IconPlus, IconUsersGroup } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { GroupRow } from "@/server/directory/groups.ts";
import type { Page as Rows } from "@/server/platform/paging.ts";
import { Empty } from "../common/empty.tsx";
import { Card, Page } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { useNameOf } from "../common/person.tsx";
import { RowButton, Table } from "../common/table.tsx";
import { counted } from "../common/tag.tsx";
import { GroupDialog } from "./group-dialog.tsx";
import { OwnName, SecondName } from "./other-name.tsx";

export function GroupList({ page, tenant }: { page: Rows<GroupRow>; tenant: string }) {
  const t = useTranslations();
  const nameOf = useNameOf();
  const [editing, setEditing] = useState<{ group?: GroupRow }>();
  const name = (group: GroupRow) => (
    <div style={{ minWidth: 110 }}>
      <RowButton onClick={() => setEditing({ group })}>
        <OwnName of={group} />
      </RowButton>
      <Text c="dimmed" size="xs">
        <SecondName of={group} suffix=" · " />
        {[group.id, group.tenant !== tenant && group.tenant].filter(Boolean).join(" · ")}
      </Text>
    </div>
  );
  const members = ({ members: first, others }: GroupRow) => {
    const more = others ? [t("common.andMorePeople", { count: counted(others) })] : [];
    return [...first.map(nameOf), ...more].join(t("common.comma")) || "—";
  };
  return (
    <Page
      title={t("titles.groups")}
      actions={
        <Button leftSection={<IconPlus size={16} />} onClick={() => setEditing({})}>
          {t("groups.add")}
        </Button>
      }
    >
      {page.items.length ? (
        <Table
          rows={page.items}
          keyOf={(group) => `${group.tenant},${group.id}`}
          columns={[
            { title: t("groups.name"), cell: name },
            { title: t("groups.members"), cell: members },
          ]}
        />
      ) : (
        <Card>
          <Empty icon={<IconUsersGroup />} title={t("groups.empty")} text={t("groups.emptyText")} />
        </Card>
      )}
      <Pager next={page.next} />
      {editing && <GroupDialog group={editing.group} ownTenant={tenant} onClose={() => setEditing(undefined)} />}
    </Page>
  );
}

"use client";

import { Button, Group, Text } from "@mantine/core";
import { IconPlus, IconSearchOff } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { PersonView } from "@/server/directory/person-views.ts";
import type { Page as Rows } from "@/server/paging.ts";
import { Empty } from "../common/empty.tsx";
import { Card, Page } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { Avatar } from "../common/person.tsx";
import { Search } from "../common/search.tsx";
import { RowButton, Table } from "../common/table.tsx";
import { Tag } from "../common/tag.tsx";
import { PersonDialog } from "./person-dialog.tsx";

export function PeopleList({ page, tenant }: { page: Rows<PersonView>; tenant: string }) {
  const t = useTranslations();
  const [editing, setEditing] = useState<{ person?: PersonView }>();
  const name = (person: PersonView) => (
    <Group gap={10} wrap="nowrap">
      <Avatar person={{ ...person, known: true }} size={32} />
      <div>
        <RowButton onClick={() => setEditing({ person })}>{person.name}</RowButton>
        <Text c="dimmed" size="xs">
          {[person.id, person.tenant !== tenant && person.tenant].filter(Boolean).join(" · ")}
        </Text>
      </div>
    </Group>
  );
  const roles = (person: PersonView) => (
    <Group gap={4}>
      {person.roles.map((role) => (
        <Tag key={role} tone={role === "member" ? "grey" : "blue"}>
          {t(`roles.${role}`)}
        </Tag>
      ))}
    </Group>
  );
  return (
    <Page
      title={t("titles.people")}
      actions={
        <Button leftSection={<IconPlus size={16} />} onClick={() => setEditing({})}>
          {t("people.add")}
        </Button>
      }
    >
      <Search placeholder={t("people.search")} maw={360} />
      {page.items.length ? (
        <Table
          rows={page.items}
          keyOf={({ id }) => id}
          columns={[
            { title: t("people.name"), cell: name },
            { title: t("people.role"), cell: roles },
            { title: t("people.manager"), wide: true, cell: ({ manager }) => manager?.name },
            {
              title: t("titles.groups"),
              wide: true,
              cell: ({ groups }) => groups.map((group) => group.name).join(t("common.comma")),
            },
            { title: t("people.email"), wide: true, cell: ({ email }) => <Text c="dimmed">{email}</Text> },
          ]}
        />
      ) : (
        <Card>
          <Empty icon={<IconSearchOff />} title={t("common.noMatch")} text={t("common.noMatchText")} />
        </Card>
      )}
      <Pager next={page.next} />
      {editing && <PersonDialog person={editing.person} ownTenant={tenant} onClose={() => setEditing(undefined)} />}
    </Page>
  );
}

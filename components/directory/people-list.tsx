"use client";

import { Button, Group, NativeSelect, Text } from "@mantine/core";
import { IconFileImport, IconPlus, IconSearchOff } from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { DepartmentView } from "@/server/directory/departments.ts";
import type { PersonView } from "@/server/directory/person-views.ts";
import type { Page as Rows } from "@/server/platform/paging.ts";
import { Empty } from "../common/empty.tsx";
import { Card, Page } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { Avatar, useNameOf } from "../common/person.tsx";
import { Search } from "../common/search.tsx";
import { RowButton, Table } from "../common/table.tsx";
import { Tag } from "../common/tag.tsx";
import { useQuery } from "../common/use-query.ts";
import { DepartmentSelect } from "./department-select.tsx";
import { PersonDialog } from "./person-dialog.tsx";
import { PersonEditor } from "./person-editor.tsx";

interface PeopleListProps {
  page: Rows<PersonView>;
  departments: DepartmentView[];
  tenant: string;
}

export function PeopleList({ page, departments, tenant }: PeopleListProps) {
  const query = useQuery();
  const nameOf = useNameOf();
  const t = useTranslations();
  const [editing, setEditing] = useState<{ person?: PersonView }>();
  const name = (person: PersonView) => (
    <Group gap={10} wrap="nowrap">
      <Avatar person={{ ...person, known: true, deactivated: !person.active || undefined }} size={32} />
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
      {!person.active && <Tag tone="amber">{t("people.statuses.deactivated")}</Tag>}
      {person.active &&
        person.roles.map((role) => (
          <Tag key={role} tone={role === "member" ? "grey" : "blue"}>
            {t(`roles.${role}`)}
          </Tag>
        ))}
    </Group>
  );
  const dialog = { departments, ownTenant: tenant, onClose: () => setEditing(undefined) };
  return (
    <Page
      title={t("titles.people")}
      actions={
        <>
          <Button
            component={Link}
            href="/people/import"
            prefetch={false}
            variant="default"
            leftSection={<IconFileImport size={16} />}
          >
            {t("people.import")}
          </Button>
          <Button leftSection={<IconPlus size={16} />} onClick={() => setEditing({})}>
            {t("people.add")}
          </Button>
        </>
      }
    >
      <Group gap="xs">
        <Search placeholder={t("people.search")} flex="3 1 240px" />
        {departments.length > 0 && (
          <DepartmentSelect
            aria-label={t("people.department")}
            placeholder={t("people.anyDepartment")}
            flex="3 1 160px"
            departments={departments}
            value={query.get("department")}
            onChange={(department) => query.filter({ department })}
          />
        )}
        <NativeSelect
          aria-label={t("requests.status")}
          flex="1 1 120px"
          value={query.get("status") ?? ""}
          data={[
            { value: "", label: t("requests.any.status") },
            ...(["active", "deactivated"] as const).map((value) => ({ value, label: t(`people.statuses.${value}`) })),
          ]}
          onChange={(event) => query.filter({ status: event.target.value })}
        />
      </Group>
      {page.items.length ? (
        <Table
          rows={page.items}
          keyOf={({ id }) => id}
          columns={[
            { title: t("people.name"), cell: name },
            { title: t("people.department"), cell: ({ department }) => department?.name },
            { title: t("people.role"), cell: roles },
            { title: t("people.manager"), wide: true, cell: ({ manager }) => manager && nameOf(manager) },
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
      {editing &&
        (editing.person ? <PersonEditor {...dialog} person={editing.person} /> : <PersonDialog {...dialog} />)}
    </Page>
  );
}

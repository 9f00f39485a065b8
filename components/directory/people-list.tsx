"use client";

import { Button, Group, NativeSelect, Text } from "@mantine/core";
import { IconFileImport, IconPlus, IconSearchOff } from "@tabler/icons-react";
import Link from "next/link";
import { useLocale, useTranslations } from "next-intl";
import { useState } from "react";
import { nameIn } from "@/engine/base/language.ts";
import type { FoundDepartment } from "@/server/directory/department-search.ts";
import type { PersonRow } from "@/server/directory/person-views.ts";
import type { Page as Rows } from "@/server/platform/paging.ts";
import { Empty } from "../common/empty.tsx";
import { Notice } from "../common/notice.tsx";
import { Card, Page } from "../common/page.tsx";
import { Pager } from "../common/pager.tsx";
import { Avatar, useNameOf } from "../common/person.tsx";
import { Search } from "../common/search.tsx";
import { RowButton, Table } from "../common/table.tsx";
import { counted, Tag } from "../common/tag.tsx";
import { useQuery } from "../common/use-query.ts";
import { DepartmentPicker } from "./department-picker.tsx";
import { InviteDialog } from "./invite-dialog.tsx";
import { OwnName, SecondName } from "./other-name.tsx";
import { InvitationTag } from "./person-access.tsx";
import { PersonDialog } from "./person-dialog.tsx";
import { PersonEditor } from "./person-editor.tsx";

interface PeopleListProps {
  page: Rows<PersonRow>;
  /** The one that the list is narrowed to. */
  department: FoundDepartment | null;
  notJoined: number;
  hasMail: boolean;
  tenant: string;
}

export function PeopleList({ page, department, notJoined, hasMail, tenant }: PeopleListProps) {
  const query = useQuery();
  const nameOf = useNameOf();
  const t = useTranslations();
  const [editing, setEditing] = useState<{ person?: PersonRow }>();
  const locale = useLocale();
  const [isInviting, setInviting] = useState(false);
  const name = (person: PersonRow) => (
    <Group gap={10} wrap="nowrap">
      <Avatar
        person={{ ...person, name: nameIn(person, locale), known: true, deactivated: !person.active || undefined }}
        size={32}
      />
      <div style={{ minWidth: "min(8em, 24vw)" }}>
        <RowButton onClick={() => setEditing({ person })}>
          <OwnName of={person} />
        </RowButton>
        <Text c="dimmed" size="xs">
          <SecondName of={person} suffix=" · " />
          {[person.id, person.tenant !== tenant && person.tenant].filter(Boolean).join(" · ")}
        </Text>
      </div>
    </Group>
  );
  const roles = (person: PersonRow) => (
    <Group gap={4}>
      {!person.active && <Tag tone="amber">{t("people.statuses.deactivated")}</Tag>}
      {person.active &&
        person.roles.map((role) => (
          <Tag key={role} tone={role === "member" ? "grey" : "blue"}>
            {t(`roles.${role}`)}
          </Tag>
        ))}
      {person.invitation && <InvitationTag invitation={person.invitation} />}
    </Group>
  );
  const dialog = { ownTenant: tenant, onClose: () => setEditing(undefined) };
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
      {notJoined > 0 && (
        <Notice
          tone="blue"
          action={
            <Group gap="xs" wrap="nowrap" flex="none">
              {query.get("status") !== "not-joined" && (
                <Button variant="default" size="xs" onClick={() => query.filter({ status: "not-joined" })}>
                  {t("invite.show")}
                </Button>
              )}
              <Button size="xs" onClick={() => setInviting(true)}>
                {t("invite.open")}
              </Button>
            </Group>
          }
        >
          {t("invite.notJoined", { count: notJoined, shown: counted(notJoined) })}
        </Notice>
      )}
      <Group gap="xs">
        <Search placeholder={t("people.search")} flex="3 1 15rem" />
        <DepartmentPicker
          aria-label={t("people.department")}
          placeholder={t("people.anyDepartment")}
          flex="3 1 10rem"
          value={department}
          onChange={(chosen) => query.filter({ department: chosen?.id })}
        />
        <NativeSelect
          aria-label={t("requests.status")}
          flex="1 1 7.5rem"
          value={query.get("status") ?? ""}
          data={[
            { value: "", label: t("requests.any.status") },
            ...(["active", "not-joined", "deactivated"] as const).map((value) => ({
              value,
              label: t(`people.statuses.${value}`),
            })),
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
      {isInviting && <InviteDialog onClose={() => setInviting(false)} />}
      {editing &&
        (editing.person ? (
          <PersonEditor {...dialog} person={editing.person} hasMail={hasMail} />
        ) : (
          <PersonDialog {...dialog} />
        ))}
    </Page>
  );
}

"use client";

import { ActionIcon, Button, Group, Text } from "@mantine/core";
import { IconBuilding, IconChevronDown, IconChevronRight, IconPlus } from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { useState } from "react";
import type { SizedDepartment } from "@/server/directory/departments.ts";
import { Empty } from "../common/empty.tsx";
import { Card, Page } from "../common/page.tsx";
import { Person } from "../common/person.tsx";
import { RowButton, Table } from "../common/table.tsx";
import { DepartmentDialog } from "./department-dialog.tsx";
import classes from "./directory.module.css";
import { OwnName } from "./other-name.tsx";

/** A larger tree starts with only its top level open. */
const mostUnfolded = 60;

export function DepartmentTree({ departments, tenant }: { departments: SizedDepartment[]; tenant: string }) {
  const t = useTranslations();
  const [editing, setEditing] = useState<{ department?: SizedDepartment }>();
  const [chosen, setChosen] = useState(new Map<string, boolean>());
  const parents = new Set(departments.map(({ parentId }) => parentId));
  const isOpen = ({ id, parentId }: SizedDepartment) =>
    chosen.get(id) ?? (parentId === null || departments.length <= mostUnfolded);
  const unfolded = new Set<string | null>([null]);
  const shown = departments.filter((department) => {
    const isShown = unfolded.has(department.parentId);
    if (isShown && isOpen(department)) unfolded.add(department.id);
    return isShown;
  });

  const name = (department: SizedDepartment) => {
    const Chevron = isOpen(department) ? IconChevronDown : IconChevronRight;
    return (
      <Group gap={2} wrap="nowrap" className={classes.level} style={{ "--level": department.path.length - 1 }}>
        {parents.has(department.id) ? (
          <ActionIcon
            variant="subtle"
            color="gray"
            size={24}
            className={classes.overRow}
            aria-label={t("departments.inside", { name: department.path.at(-1) ?? "" })}
            aria-expanded={isOpen(department)}
            onClick={() => setChosen(new Map(chosen).set(department.id, !isOpen(department)))}
          >
            <Chevron size={16} />
          </ActionIcon>
        ) : (
          <span className={classes.leaf} />
        )}
        <RowButton onClick={() => setEditing({ department })}>
          <OwnName of={department} />
        </RowButton>
        {department.parentId === null && department.tenant !== tenant && (
          <Text c="dimmed" size="xs" ml={6}>
            {department.tenant}
          </Text>
        )}
      </Group>
    );
  };
  const people = ({ id, path, people: count }: SizedDepartment) => (
    <Link
      href={`/people?${new URLSearchParams({ department: id, status: "active" })}`}
      prefetch={false}
      className={`${classes.overRow} ${classes.count}`}
      aria-label={t("departments.peopleOf", { name: path.at(-1) ?? "", count })}
    >
      {count}
    </Link>
  );
  return (
    <Page
      title={t("titles.departments")}
      actions={
        <Button leftSection={<IconPlus size={16} />} onClick={() => setEditing({})}>
          {t("departments.add")}
        </Button>
      }
    >
      {departments.length ? (
        <Table
          rows={shown}
          keyOf={({ id }) => id}
          columns={[
            { title: t("groups.name"), cell: name },
            { title: t("departments.head"), cell: ({ head }) => (head ? <Person person={head} /> : "—") },
            { title: t("departments.people"), cell: people },
          ]}
        />
      ) : (
        <Card>
          <Empty icon={<IconBuilding />} title={t("departments.empty")} text={t("departments.emptyText")}>
            <Button component={Link} href="/people/import" prefetch={false} variant="default">
              {t("titles.import")}
            </Button>
          </Empty>
        </Card>
      )}
      {editing && (
        <DepartmentDialog
          department={editing.department}
          departments={departments}
          ownTenant={tenant}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Page>
  );
}

import { ActionIcon, Button, Input, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconArrowBackUp, IconX } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useEffect, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { Named } from "@/engine/base/named.ts";
import type { Page } from "@/server/platform/paging.ts";
import { FailureNotice } from "../common/failure.tsx";
import { Person } from "../common/person.tsx";
import type { Failure } from "../common/use-action.ts";
import classes from "./directory.module.css";

interface MemberListProps {
  group: { id: string; tenant: string };
  /** Those who leave when the dialog is saved. */
  leaving: string[];
  onChange(leaving: string[]): void;
}

/** A group's present members, a page at a time. */
export function MemberList({ group: { id, tenant }, leaving, onChange }: MemberListProps) {
  const t = useTranslations();
  const [typed, setTyped] = useState("");
  const [search] = useDebouncedValue(typed.trim(), 200);
  const [shown, setShown] = useState<Page<Named>>();
  const [more, setMore] = useState<{ search: string; after: string }>();
  const [failure, setFailure] = useState<Failure>();
  const after = more?.search === search ? more.after : undefined;

  useEffect(() => {
    let isCurrent = true;
    perform("listMembers", { id, tenant, search, after }).then(
      (answer) => {
        if (!isCurrent) return;
        setFailure(answer.refused);
        if (answer.refused) return;
        const { items, next } = answer.value;
        setShown((before) => ({ items: after && before ? [...before.items, ...items] : items, next }));
        if (!after) setMore(undefined);
      },
      () => isCurrent && setFailure({ code: "no-answer", message: "", details: {} }),
    );
    return () => {
      isCurrent = false;
    };
  }, [id, tenant, search, after]);

  const { items = [], next } = shown ?? {};
  return (
    <div>
      <Input.Label component="div" fw={500} mb={3}>
        {t("groups.members")}
      </Input.Label>
      <TextInput
        type="search"
        size="xs"
        aria-label={t("groups.find")}
        placeholder={t("groups.find")}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
      {/* So that the dialog knows that it has edits. */}
      <input type="hidden" value={leaving.join()} />
      <ul className={classes.members} aria-label={t("groups.members")}>
        {items.map((member) => {
          const leaves = leaving.includes(member.id);
          return (
            <li key={member.id} data-leaving={leaves || undefined}>
              <Person person={member} />
              <ActionIcon
                variant="subtle"
                color="gray"
                aria-label={t(leaves ? "groups.keep" : "groups.remove", { name: member.name })}
                onClick={() =>
                  onChange(leaves ? leaving.filter((each) => each !== member.id) : [...leaving, member.id])
                }
              >
                {leaves ? <IconArrowBackUp size={16} /> : <IconX size={16} />}
              </ActionIcon>
            </li>
          );
        })}
        {next && (
          <li>
            <Button variant="default" size="compact-sm" onClick={() => setMore({ search, after: next })}>
              {t("groups.more")}
            </Button>
          </li>
        )}
      </ul>
      {shown && !items.length && <Text c="dimmed">{t(search ? "common.noMatch" : "groups.nobody")}</Text>}
      {leaving.length > 0 && <Text c="dimmed">{t("groups.leaving", { count: leaving.length })}</Text>}
      <FailureNotice failure={failure} />
    </div>
  );
}

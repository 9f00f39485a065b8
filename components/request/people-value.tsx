"use client";

import { Anchor, Group } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { extentSteps } from "@/common/request-extent.ts";
import type { Named } from "@/engine/base/named.ts";
import { Person } from "../common/person.tsx";
import classes from "./request.module.css";

/** A long list is folded on screen, where it would push the vote out of sight. Paper gets all of it. */
export function PeopleValue({ people: given, more }: { people: Named[]; more: number }) {
  const t = useTranslations();
  const [isOpen, setOpen] = useState(false);
  const people = [...new Map(given.map((person) => [person.id, person])).values()];
  const { first } = extentSteps.places;
  const isFolded = !isOpen && people.length > first;
  const named = (some: Named[]) => some.map((person) => <Person key={person.id} person={person} />);
  return (
    <Group gap="4px 14px">
      {named(people.slice(0, first))}
      <div className={classes.others} data-folded={isFolded || undefined}>
        {named(people.slice(first))}
        {more > 0 && t("common.andMorePeople", { count: more })}
      </div>
      {isFolded && (
        <Anchor component="button" type="button" inherit className={classes.unfold} onClick={() => setOpen(true)}>
          {t("common.andMorePeople", { count: people.length - first + more })}
        </Anchor>
      )}
    </Group>
  );
}

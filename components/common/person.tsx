import { rem } from "@mantine/core";
import { IconPlugConnected, IconUserQuestion } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import type { Named } from "@/engine/base/named.ts";
import classes from "./common.module.css";

const colours = ["#3461d8", "#0b7a75", "#7a4bc9", "#b4530a", "#b93a76", "#2f7d3b", "#50618a", "#0a6fa8"];

export function colourOf(id: string): string | undefined {
  return colours[[...id].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 9973, 0) % colours.length];
}

function initialsOf(name: string, size: number): string {
  // A Chinese name is known by its end.
  if (/^\p{Script=Han}+$/u.test(name)) return [...name].slice(size < 28 ? -1 : -2).join("");
  return name
    .split(/\s+/)
    .slice(0, size < 28 ? 1 : 2)
    .map(([first]) => first)
    .join("")
    .toUpperCase();
}

export function Avatar({ person, size = 20 }: { person: Named | null; size?: number }) {
  const box = { width: rem(size), height: rem(size) };
  if (person?.program) {
    return (
      <span className={`${classes.avatar} ${classes.program}`} style={box} aria-hidden>
        <IconPlugConnected size={size * 0.6} />
      </span>
    );
  }
  if (!person?.known && !person?.deactivated) {
    return (
      <span className={`${classes.avatar} ${classes.nobody}`} style={box} aria-hidden>
        <IconUserQuestion size={size * 0.55} />
      </span>
    );
  }
  const background = person.deactivated ? "#767d88" : colourOf(person.id);
  const style = { ...box, fontSize: rem(Math.max(10, size * 0.37)), background };
  return <span className={classes.avatar} style={style} data-initials={initialsOf(person.name, size)} aria-hidden />;
}

export function useNameOf(): (person: Named) => string {
  const t = useTranslations("common");
  return ({ name, program, deactivated }) =>
    program === "anonymous" ? t("integration") : deactivated ? t("deactivated", { name }) : name;
}

export function Person({ person }: { person: Named }) {
  const nameOf = useNameOf();
  return (
    <span className={classes.person}>
      <Avatar person={person} />
      {nameOf(person)}
    </span>
  );
}

/** Nobody asked for a request that a timer started. */
export function Requester({ person }: { person: Named | null }) {
  const t = useTranslations("common");
  return person ? <Person person={person} /> : <span>{t("noRequester")}</span>;
}

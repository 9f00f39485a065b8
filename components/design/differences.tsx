import { Group, Stack, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { Difference } from "@/server/processes/compare/differences.ts";
import common from "../common/common.module.css";
import { Tag } from "../common/tag.tsx";
import classes from "./design.module.css";

export const tones = { added: "green", removed: "red", changed: "amber" } as const;

export function Differences({ differences }: { differences: Difference[] }) {
  const t = useTranslations("compare");
  if (!differences.length) return <Text c="dimmed">{t("same")}</Text>;
  return (
    <ul className={common.lines}>
      {differences.map(({ change, kind, name, lines }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the list is never rearranged, and names repeat
        <li key={index}>
          <Stack gap={4} flex={1} miw={0}>
            <Group gap="2px 8px">
              <Tag tone={tones[change]}>{t(change)}</Tag>
              <Text fw={500}>{name}</Text>
              {!name.includes(kind) && (
                <Text c="dimmed" fz={13}>
                  {kind}
                </Text>
              )}
            </Group>
            {lines.map(({ label, before, after }, place) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: as above
              <div key={place} className={classes.difference}>
                <Text c="dimmed" inherit>
                  {label}
                </Text>
                <div>
                  {before !== null && <del>{before}</del>}
                  {before !== null && after !== null && " → "}
                  {after !== null && (change === "added" ? after : <ins>{after}</ins>)}
                  {before === null && after === null && t("changed")}
                </div>
              </div>
            ))}
          </Stack>
        </li>
      ))}
    </ul>
  );
}

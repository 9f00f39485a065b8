import { Button, Stack, Text } from "@mantine/core";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { useTranslations } from "next-intl";
import type { Obstacle } from "@/authoring/cards/read/source.ts";
import { useEngineText } from "@/components/common/use-engine-text.ts";
import type { Messages } from "@/messages/index.ts";
import { Card } from "../common/page.tsx";
import { useDesign } from "../design/use-design.ts";
import classes from "./builder.module.css";

const mostShown = 8;

/** In place of cards that would lose part of the file. */
export function Obstacles({ obstacles }: { obstacles: Obstacle[] }) {
  const t = useTranslations("builder.obstacles");
  const more = useTranslations("common");
  const engineText = useEngineText();
  const { draft } = useDesign();
  const textOf = ({ reason, name, elementId, subject }: Obstacle) => {
    const kind = `kinds.${subject as keyof Messages["builder"]["obstacles"]["kinds"]}` as const;
    const said = reason === "element" && t.has(kind) ? t(kind) : subject.slice(0, 120);
    const text = t(`reasons.${reason}`, { subject: reason === "unreadable" ? engineText(subject).text : said });
    const place = name ?? (reason === "element" ? undefined : elementId);
    return place ? t("at", { place, text }) : text;
  };
  const element = useSearchParams().get("element") ?? obstacles[0]?.elementId;
  const query = element ? `?${new URLSearchParams({ element })}` : "";
  const texts = [...new Set(obstacles.map(textOf))];
  return (
    <div className={classes.narrow}>
      <Card title={t("title")}>
        <Stack gap="sm">
          <Text c="dimmed">{t("text")}</Text>
          <ul className={classes.reasons}>
            {texts.slice(0, mostShown).map((text) => (
              <li key={text}>{text}</li>
            ))}
            {texts.length > mostShown && <li>{more("andMore", { count: texts.length - mostShown })}</li>}
          </ul>
          <Button component={Link} href={`/design/${draft.id}/diagram${query}`} prefetch={false} w="fit-content">
            {t("open")}
          </Button>
        </Stack>
      </Card>
    </div>
  );
}

import { Group, Text, Timeline } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { Happening } from "@/server/requests/trial/story.ts";
import { Person } from "../../common/person.tsx";
import { StateTag, Tag } from "../../common/tag.tsx";
import { useWords } from "../../common/use-words.ts";

export function Story({ story }: { story: Happening[] }) {
  const t = useTranslations();
  const { list } = useWords();
  const lineOf = (happening: Happening) => {
    if (happening.kind === "copied")
      return t("trial.story.copied", { names: list(happening.people.map(({ name }) => name)) });
    if (happening.kind === "empty") {
      const fields = list(happening.fields.map((name) => t("builder.form.quoted", { name })));
      return <Text c="var(--amber)">{t("trial.story.empty", { fields, count: happening.fields.length })}</Text>;
    }
    if (!("name" in happening)) return t(`trial.story.${happening.kind}`);
    if (happening.kind !== "decided") return t(`trial.story.${happening.kind}`, { name: happening.name });
    const { name, person, decision, automatic } = happening;
    return (
      <>
        <Text fw={500}>{name}</Text>
        {person && <Person person={person} />}
        <StateTag state={decision} />
        {automatic && <Tag tone="grey">{t("timeline.automatic")}</Tag>}
      </>
    );
  };
  if (!story.length) return null;
  return (
    <Timeline
      role="list"
      aria-label={t("trial.soFar")}
      active={story.length}
      bulletSize={10}
      lineWidth={2}
      px={6}
      py={4}
    >
      {story.map((happening, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a story only grows at its end
        <Timeline.Item key={index} role="listitem" mt={index ? 12 : 0}>
          <Group gap="2px 8px" pos="relative" top={-6}>
            {lineOf(happening)}
          </Group>
        </Timeline.Item>
      ))}
    </Timeline>
  );
}

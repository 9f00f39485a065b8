import { Group, Stack, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { RoundView, SeatRow } from "@/server/requests/rounds.ts";
import { Card } from "../common/page.tsx";
import { StateTag, Tag } from "../common/tag.tsx";
import { useWords } from "../common/use-words.ts";
import { Seat, Seats } from "../policy/seats.tsx";
import { TallyBar } from "../policy/tally-bar.tsx";
import { useRuleSentence } from "../policy/use-sentences.ts";

export function RoundCard({ round }: { round: RoundView }) {
  const t = useTranslations();
  const words = useWords();
  const sentenceOf = useRuleSentence();
  const { seats, tally, rule } = round;
  const nameOf = ({ holder, candidates }: SeatRow) =>
    holder?.name ??
    (candidates.length
      ? words.list(
          candidates.map(({ name }) => name),
          "disjunction",
        )
      : t("tally.vacant"));
  const noteOf = (seat: SeatRow) =>
    seat.overriddenBy
      ? t("tally.overriddenBy", { person: seat.overriddenBy.name })
      : seat.for && t("tally.for", { person: seat.for.name });

  const aside = (
    <Group gap={6} wrap="nowrap">
      {round.number > 1 && <Tag tone="grey">{t("tally.round", { number: round.number })}</Tag>}
      <StateTag state={round.state === "open" ? "running" : round.state} />
    </Group>
  );
  return (
    <Card title={round.step} aside={aside}>
      <Stack gap="sm">
        {rule && (
          <Text c="dimmed" mt={-8}>
            {sentenceOf(rule, round.sequential)}
          </Text>
        )}
        <TallyBar
          tally={tally}
          standing={round.standing}
          isCancelled={round.state === "cancelled"}
          designated={seats
            .filter(({ designated }) => designated)
            .map((seat) => ({ name: nameOf(seat), state: seat.state }))}
        />
        <Seats>
          {seats.map((seat) => (
            <Seat
              key={seat.id}
              person={seat.holder}
              name={nameOf(seat)}
              designated={seat.designated}
              note={noteOf(seat)}
            >
              <StateTag state={seat.needsOwner ? "needs-owner" : seat.state} />
            </Seat>
          ))}
        </Seats>
        {tally.seats > seats.length && (
          <Text c="dimmed">{t("common.andMore", { count: tally.seats - seats.length })}</Text>
        )}
      </Stack>
    </Card>
  );
}

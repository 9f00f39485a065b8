import { Group, Stack, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { RequestDetail } from "@/server/requests/views/detail.ts";
import type { RoundView, SeatRow } from "@/server/requests/views/rounds.ts";
import { Card } from "../common/page.tsx";
import { StateTag, Tag } from "../common/tag.tsx";
import { useWords } from "../common/use-words.ts";
import { Seats } from "../policy/seats.tsx";
import { TallyBar } from "../policy/tally-bar.tsx";
import { useRuleSentence } from "../policy/use-sentences.ts";
import type { Intent } from "./intent.ts";
import { RoundSeat } from "./round-seat.tsx";
import { FindHolder, mayShowMore, ShowMore } from "./show-more.tsx";
import { RemoveSeatDialog } from "./task-dialogs.tsx";

/** All that a round is counted by, in sentences. */
export function useRoundRules(): (round: Pick<RoundView, "rule" | "sequential" | "veto" | "hearsEveryone">) => string {
  const t = useTranslations("tally");
  const words = useWords();
  const sentenceOf = useRuleSentence();
  return ({ rule, sequential, veto, hearsEveryone }) =>
    [
      rule && sentenceOf(rule, sequential),
      veto === "anyone"
        ? t("vetoOfAnyone")
        : veto.length > 0 && t("vetoOf", { people: words.list(veto.map(({ name }) => name)), count: veto.length }),
      hearsEveryone && t("everyoneIsHeard"),
    ]
      .filter(Boolean)
      .join(t("betweenRules"));
}

/** How many of its seats the page leaves out. */
const unlistedIn = ({ tally, seats }: RoundView) =>
  tally.seats - seats.filter(({ state }) => state !== "removed").length;

interface RoundProps {
  request: RequestDetail;
  round: RoundView;
  /** Whether the box that finds a holder is in this card. */
  isSearched: boolean;
  onIntent(intent: Intent): void;
}

export function RoundCard({ request, round, isSearched, onIntent }: RoundProps) {
  const t = useTranslations();
  const words = useWords();
  const { seats, tally } = round;
  const nameOf = ({ holder, candidates }: SeatRow) =>
    holder?.name ??
    (candidates.length
      ? words.list(
          candidates.map(({ name }) => name),
          "disjunction",
        )
      : t("tally.vacant"));
  const rules = useRoundRules()(round);
  const unlisted = unlistedIn(round);

  const aside = (
    <Group gap={6} wrap="nowrap">
      {round.number > 1 && <Tag tone="grey">{t("tally.round", { number: round.number })}</Tag>}
      {round.isSuperseded ? (
        <Tag tone="grey">{t("timeline.fates.superseded")}</Tag>
      ) : (
        <StateTag state={round.state === "open" ? "running" : round.state} />
      )}
    </Group>
  );
  return (
    <Card title={round.step} aside={aside}>
      <Stack gap="sm">
        {rules && (
          <Text c="dimmed" mt={-8}>
            {rules}
          </Text>
        )}
        <TallyBar
          tally={tally}
          standing={round.standing}
          isCancelled={round.state === "cancelled" || round.state === "outdated"}
          designated={seats
            .filter(({ designated }) => designated)
            .map((seat) => ({ name: nameOf(seat), state: seat.state }))}
        />
        {isSearched && <FindHolder request={request} />}
        <Seats>
          {seats.map((seat) => (
            <RoundSeat
              key={seat.id}
              seat={seat}
              name={nameOf(seat)}
              isWeighed={tally.weight !== undefined}
              hasShare={round.rule?.share !== undefined}
              onRemove={() => onIntent((acting) => <RemoveSeatDialog {...acting} round={round} seat={seat} />)}
            />
          ))}
        </Seats>
        {request.extent.holder && !seats.length && <Text c="dimmed">{t("common.noMatch")}</Text>}
        {unlisted > 0 && mayShowMore(request, seats.length) && (
          <Group gap="sm">
            <ShowMore request={request} of="places" label={t("request.showMore")} />
            {!request.extent.holder && <Text c="dimmed">{t("request.moreSeats", { count: unlisted })}</Text>}
          </Group>
        )}
      </Stack>
    </Card>
  );
}

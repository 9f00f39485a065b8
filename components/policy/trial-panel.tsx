import { ActionIcon, Button, Group, NativeSelect, Stack, Text } from "@mantine/core";
import { IconCheck, IconX } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { listedIn } from "@/engine/policies/tally.ts";
import type { TrialView } from "@/server/processes/policy-trial.ts";
import { Card } from "../common/page.tsx";
import { StateTag } from "../common/tag.tsx";
import classes from "./policy.module.css";
import { Seat, Seats } from "./seats.tsx";
import { TallyBar } from "./tally-bar.tsx";
import type { Trial } from "./use-trial.ts";

const states = { accept: "accepted", reject: "rejected", wait: "running" } as const;
const sizes = Array.from({ length: 20 }, (_, index) => String(index + 1));

export function TrialPanel({ trial, hasFixedSeats }: { trial: Trial; hasFixedSeats: boolean }) {
  const t = useTranslations();
  const { view } = trial;
  if (!view)
    return (
      <Card title={t("policy.trial")}>
        <Text c="dimmed">{t("policy.trialWaits")}</Text>
      </Card>
    );
  const { standing, tally } = view;
  const seats = view.seats.map((seat, position) => ({
    ...seat,
    position,
    powers: [seat.weight > 1 && t("policy.weight", { weight: seat.weight }), seat.veto && t("policy.veto")]
      .filter(Boolean)
      .join(" · "),
    name: seat.holder?.name ?? (seat.vacant ? t("tally.vacant") : t("policy.seat", { number: position + 1 })),
  }));

  const button = ({ position, name, vote: cast }: (typeof seats)[number], vote: "approved" | "rejected") => (
    <ActionIcon
      variant={cast === vote ? "filled" : "default"}
      color={vote === "approved" ? "green.9" : "red"}
      aria-pressed={cast === vote}
      aria-label={t(`policy.trialVote.${vote}`, { person: name })}
      onClick={() => trial.vote(position, vote)}
    >
      {vote === "approved" ? <IconCheck size={16} /> : <IconX size={16} />}
    </ActionIcon>
  );
  return (
    <Stack>
      <Card title={t("policy.trial")} aside={<StateTag state={states[standing.verdict]} />}>
        <Stack gap="sm">
          <Text c="dimmed" mt={-8}>
            {t("policy.trialHelp")}
          </Text>
          <TallyBar
            tally={tally}
            standing={standing}
            designated={seats.filter((seat) => seat.designated).map(({ name, vote }) => ({ name, state: vote }))}
          />
          <Seats>
            {seats.map((seat) => (
              <Seat
                key={seat.position}
                person={seat.holder}
                name={seat.name}
                designated={seat.designated}
                isUnlisted={seat.weight === 0 && view.rule.share !== undefined}
                note={seat.powers}
              >
                {standing.verdict !== "wait" && !seat.vote ? (
                  <StateTag state="not-needed" />
                ) : (
                  <>
                    {button(seat, "approved")}
                    {button(seat, "rejected")}
                  </>
                )}
              </Seat>
            ))}
          </Seats>
          <Group justify="space-between">
            <Button variant="default" size="xs" disabled={!trial.hasVotes} onClick={trial.reset}>
              {t("policy.clearVotes")}
            </Button>
            {!hasFixedSeats && (
              <NativeSelect
                size="xs"
                aria-label={t("policy.seats")}
                value={trial.size}
                onChange={(event) => trial.setSize(Number(event.target.value))}
                data={sizes.map((value) => ({ value, label: t("policy.seatCount", { count: Number(value) }) }))}
              />
            )}
          </Group>
        </Stack>
      </Card>
      <Card title={t("policy.neededTitle")}>
        <NeededTable view={view} />
        {tally.weight && (
          <Text c="dimmed" size="xs" mt="xs">
            {t("policy.neededUnweighted")}
          </Text>
        )}
      </Card>
    </Stack>
  );
}

function NeededTable({ view: { needed, tally, rule } }: { view: TrialView }) {
  const t = useTranslations("policy");
  const { seats } = rule.share ? listedIn(tally) : tally;
  const row = (title: string, column: "seats" | "needed") => (
    <tr>
      <th scope="row">{title}</th>
      {needed.map((each) => (
        <td key={each.seats} data-current={each.seats === seats || undefined}>
          {each[column] ?? "–"}
        </td>
      ))}
    </tr>
  );
  return (
    <table className={classes.needed}>
      <tbody>
        {row(t("seats"), "seats")}
        {row(t("needed"), "needed")}
      </tbody>
    </table>
  );
}

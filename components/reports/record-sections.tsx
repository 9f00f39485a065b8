import { Group, Text, Title } from "@mantine/core";
import { useFormatter, useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { listedIn } from "@/engine/policies/tally.ts";
import type { RequestRecord } from "@/server/reports/record.ts";
import { useNameOf } from "../common/person.tsx";
import { Table } from "../common/table.tsx";
import { StateTag, Tag } from "../common/tag.tsx";
import { useRoundRules } from "../request/round-card.tsx";
import { Values } from "../request/values.tsx";
import classes from "./record.module.css";

type Props = { record: RequestRecord };
type Row<Part extends "rounds" | "votes" | "files"> = RequestRecord[Part][number];

/** To the second, because the order of two votes can decide a step. */
export function useExactTime(): (at: Date) => string {
  const format = useFormatter();
  return (at) => format.dateTime(at, { dateStyle: "medium", timeStyle: "medium" });
}

export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <Title order={2}>{title}</Title>
      {children}
    </section>
  );
}

const Note = ({ children }: { children: ReactNode }) => (
  <Text c="dimmed" fz={12} className={classes.note} suppressHydrationWarning>
    {children}
  </Text>
);

function Step({ name, round }: { name: string; round: number | null }) {
  const t = useTranslations("tally");
  return (
    <>
      {name}
      {round !== null && round > 1 && <Note>{t("round", { number: round })}</Note>}
    </>
  );
}

export function Rounds({ record: { rounds } }: Props) {
  const t = useTranslations();
  const rulesOf = useRoundRules();
  const result = ({ state, isSuperseded, tally }: Row<"rounds">) => {
    const votes = t("timeline.votes", { approved: listedIn(tally).approved, seats: listedIn(tally).seats });
    if (isSuperseded || state === "outdated") {
      return (
        <>
          <Tag tone="grey">{t("timeline.fates.superseded")}</Tag>
          <Note>{t("progress.superseded", { state, votes })}</Note>
        </>
      );
    }
    return (
      <>
        {/* A return ends a round too, and "Cancelled" would read as the request's status. */}
        {state === "cancelled" ? (
          <Tag tone="grey">{t("progress.states.unfinished")}</Tag>
        ) : (
          <StateTag state={state === "open" ? "running" : state} />
        )}
        <Note>{votes}</Note>
      </>
    );
  };
  return (
    rounds.length > 0 && (
      <Section title={t("record.rules")}>
        <Table
          rows={rounds}
          keyOf={({ id }) => id}
          columns={[
            { title: t("record.step"), cell: ({ name, number }) => <Step name={name} round={number} /> },
            { title: t("record.rule"), cell: (round) => rulesOf(round) },
            { title: t("record.result"), cell: result },
          ]}
        />
      </Section>
    )
  );
}

export function Votes({ record: { votes } }: Props) {
  const t = useTranslations();
  const timeOf = useExactTime();
  const nameOf = useNameOf();
  const who = ({ actor, for: holder, seat, isSigner }: Row<"votes">) => {
    const person = actor ? nameOf(actor) : t("timeline.system");
    const powers = [
      seat?.designated && t("tally.designated"),
      seat?.veto && t("tally.veto"),
      seat && seat.weight > 1 && t("tally.weight", { weight: seat.weight }),
      isSigner && t("inbox.signer"),
    ];
    return (
      <>
        {holder ? t("timeline.personFor", { person, holder: nameOf(holder) }) : person}
        <Note>{powers.filter(Boolean).join(" · ")}</Note>
      </>
    );
  };
  const decision = ({ decision, override, requesterHadAccess, automatic, fate, comment }: Row<"votes">) => (
    <>
      <Group gap={4}>
        <StateTag state={decision} />
        {override && <Tag tone="amber">{t("timeline.override")}</Tag>}
        {requesterHadAccess && <Tag tone="amber">{t("exceptions.kinds.requester-had-access")}</Tag>}
        {fate && <Tag tone="grey">{t(`timeline.fates.${fate}`)}</Tag>}
      </Group>
      <Note>{automatic ? t(`exceptions.rules.${automatic}`) : comment}</Note>
    </>
  );
  const when = ({ at, revision }: Row<"votes">) => (
    <>
      <span suppressHydrationWarning>{timeOf(at)}</span>
      {revision > 0 && <Note>{t("record.numbered", { number: revision })}</Note>}
    </>
  );
  return (
    <Section title={t("record.votes")}>
      {votes.length ? (
        <Table
          rows={votes}
          keyOf={({ sequence }) => String(sequence)}
          columns={[
            { title: t("record.step"), cell: ({ name, round }) => <Step name={name} round={round} /> },
            { title: t("record.who"), cell: who },
            { title: t("record.decision"), cell: decision },
            { title: t("record.when"), cell: when },
          ]}
        />
      ) : (
        <Text c="dimmed">{t("record.noVotes")}</Text>
      )}
    </Section>
  );
}

export function Revisions({ record: { revisions } }: Props) {
  const t = useTranslations();
  const timeOf = useExactTime();
  const nameOf = useNameOf();
  return (
    <Section title={t("record.revisions")}>
      {revisions.length < 2 ? (
        <Text c="dimmed">{t("record.unrevised")}</Text>
      ) : (
        revisions.map(({ number, at, actor, reason, fields }) => (
          <div key={number} className={classes.revision}>
            <Title order={3}>{t("record.numbered", { number })}</Title>
            <Note>
              {[actor ? nameOf(actor) : t("timeline.system"), timeOf(at), reason].filter(Boolean).join(" · ")}
            </Note>
            {fields.length ? <Values fields={fields} /> : <Text c="dimmed">{t("record.nothingShown")}</Text>}
          </div>
        ))
      )}
    </Section>
  );
}

export function Files({ record: { files } }: Props) {
  const t = useTranslations("record");
  const file = ({ name, label, size, revision }: Row<"files">) => (
    <>
      {name}
      <Note>{[label, t("bytes", { size }), t("numbered", { number: revision })].join(" · ")}</Note>
    </>
  );
  return (
    files.length > 0 && (
      <Section title={t("files")}>
        <Table
          rows={files}
          keyOf={({ id }) => id}
          columns={[
            { title: t("file"), cell: file },
            { title: t("hash"), cell: ({ sha256 }) => <code className={classes.hash}>{sha256}</code> },
          ]}
        />
      </Section>
    )
  );
}

import { ActionIcon, Group, Text } from "@mantine/core";
import { IconUserMinus } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import type { SeatRow } from "@/server/requests/views/rounds.ts";
import { StateTag } from "../common/tag.tsx";
import { Seat } from "../policy/seats.tsx";

interface RoundSeatProps {
  seat: SeatRow;
  name: string;
  isWeighed: boolean;
  hasShare: boolean;
  onRemove(): void;
}

export function RoundSeat({ seat, name, isWeighed, hasShare, onRemove }: RoundSeatProps) {
  const t = useTranslations("tally");
  const { overriddenBy, addedBy, delegatedTo, automatic } = seat;
  const notes = [
    overriddenBy ? t("overriddenBy", { person: overriddenBy.name }) : seat.for && t("for", { person: seat.for.name }),
    addedBy && t("addedBy", { person: addedBy.name }),
    delegatedTo && t("delegatedTo", { person: delegatedTo.name }),
    automatic && t(automatic === "carried-over" ? "carriedOver" : "automatic"),
    seat.awaitsSigners && t("awaitsSigners"),
  ];
  const signers = seat.signers.map(({ id, person, signs, state }) => (
    <Group key={id} justify="space-between" gap="xs" wrap="nowrap">
      <Text size="xs">{t(`signs.${signs ?? "parallel"}`, { person: person?.name ?? t("vacant") })}</Text>
      <StateTag state={state} />
    </Group>
  ));
  return (
    <Seat
      person={seat.holder}
      name={name}
      designated={seat.designated}
      veto={seat.veto}
      weight={isWeighed ? seat.weight : undefined}
      isUnlisted={hasShare && seat.weight === 0}
      isRemoved={seat.state === "removed"}
      note={notes.filter(Boolean).join(" · ")}
      below={signers.length > 0 && signers}
    >
      <StateTag state={seat.needsOwner ? "needs-owner" : seat.state} />
      {seat.mayRemove && (
        <ActionIcon
          variant="default"
          size={26}
          aria-label={t("remove", { person: name })}
          title={t("remove", { person: name })}
          onClick={onRemove}
        >
          <IconUserMinus size={15} />
        </ActionIcon>
      )}
    </Seat>
  );
}

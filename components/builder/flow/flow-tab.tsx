"use client";

import { Button, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { IconForms } from "@tabler/icons-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { useTranslations } from "next-intl";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { cardsIn, type Design } from "@/authoring/cards/design.ts";
import { ownerOf } from "@/authoring/cards/problems.ts";
import { Notice } from "../../common/notice.tsx";
import { useDesign } from "../../design/use-design.ts";
import { Obstacles } from "../obstacles.tsx";
import { Panel } from "../panels/panel.tsx";
import { type Cards, useCards } from "../use-cards.ts";
import { Pins } from "./box.tsx";
import classes from "./flow.module.css";
import { Run } from "./run.tsx";
import { FlowContext } from "./use-flow.ts";
import { usePins } from "./use-pins.ts";
import { useSentences } from "./use-sentences.ts";
import { Viewport } from "./viewport.tsx";

export function FlowTab() {
  const { cards, obstacles } = useCards();
  return cards ? <Canvas {...cards} /> : <Obstacles obstacles={obstacles} />;
}

/** With no id, the start. */
const boxIn = (canvas: HTMLElement | null, id = "") =>
  canvas?.querySelector<HTMLElement>(`[data-card="${CSS.escape(id)}"]`);

/** A finding that is chosen in the header names its element in the address. */
function useShownElement(design: Design, show: (id: string) => void): void {
  const element = useSearchParams().get("element");
  const onChosen = useEffectEvent((id: string) => show(ownerOf(design, id)));
  useEffect(() => {
    if (element === null) return;
    onChosen(element);
    // So that the same finding can be chosen again.
    history.replaceState(null, "", location.pathname);
  }, [element]);
}

function Canvas(cards: Cards) {
  const t = useTranslations("builder.flow");
  const { design } = cards;
  const [selected, select] = useState<string>();
  const [movingId, setMovingId] = useState<string>();
  const [wanted, setWanted] = useState<{ id?: string }>();
  const canvas = useRef<HTMLDivElement>(null);
  const moving = cardsIn(design.cards).find(({ id }) => id === movingId);

  useEffect(() => {
    // After a menu has given the focus back to its own button.
    const timer = wanted && setTimeout(() => (boxIn(canvas.current, wanted.id) ?? boxIn(canvas.current))?.focus(), 30);
    return () => clearTimeout(timer);
  }, [wanted]);
  useEffect(() => {
    if (selected)
      boxIn(canvas.current, selected)?.parentElement?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [selected]);
  useShownElement(design, (id) => {
    const hasPanel =
      id && !cardsIn(design.cards).some((card) => card.id === id && /^(condition|parallel)$/.test(card.kind));
    select(hasPanel ? id : undefined);
    if (!hasPanel) setWanted({ id });
  });
  useWindowEvent("keydown", ({ key }) => key === "Escape" && setMovingId(undefined));

  const flow = {
    ...cards,
    selected,
    select,
    moving,
    setMoving: (card?: { id: string }) => setMovingId(card?.id),
    focus: (id?: string) => setWanted({ id }),
    pinsOn: usePins(design),
  };
  const stop = (
    <Button size="xs" variant="default" onClick={() => setMovingId(undefined)}>
      {t("stopMoving")}
    </Button>
  );
  return (
    <FlowContext value={flow}>
      <div className={classes.tab}>
        <div className={classes.canvas} ref={canvas}>
          {moving && (
            <div className={classes.banner} role="status">
              <Notice tone="blue" action={stop}>
                {t("moving")}
              </Notice>
            </div>
          )}
          <Viewport fills label={t("drawing")}>
            <div className={classes.flow}>
              <Start {...cards} pins={flow.pinsOn("")} />
              <Run cards={design.cards} after={t("start")} />
              <div className={classes.terminus} data-tone="grey">
                {t("end")}
              </div>
              {!design.cards.length && (
                <Text c="dimmed" ta="center" mt="lg" maw={264}>
                  {t("begin")}
                </Text>
              )}
            </div>
          </Viewport>
        </div>
        <Panel key={selected} />
      </div>
    </FlowContext>
  );
}

function Start({ design, pins }: Cards & Parameters<typeof Pins>[0]) {
  const t = useTranslations("builder.flow");
  const { draft, access } = useDesign();
  const starters = [
    ...access.starterGroups.map((id) => ({ kind: "group" as const, id })),
    ...access.starterPeople.map((id) => ({ kind: "person" as const, id })),
  ];
  const people = useSentences(design).people(starters, "disjunction");
  const who = access.everyoneMayStart ? "everyone" : starters.length ? "some" : "admins";
  return (
    <div className={classes.box} data-tone="blue" data-faulty={pins.some(({ tone }) => tone === "red") || undefined}>
      <Link href={`/design/${draft.id}/form`} className={classes.face} data-card="">
        <span className={classes.title}>
          <IconForms size={16} />
          {t("start")}
        </span>{" "}
        <span className={classes.sentence}>{t("starts", { who, people, count: design.fields.length })}</span>{" "}
        <Pins pins={pins} />
      </Link>
    </div>
  );
}

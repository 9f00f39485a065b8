import { Button, Stack, TextInput, Title } from "@mantine/core";
import { useTranslations } from "next-intl";
import { type KeyboardEvent, useEffect, useId, useRef } from "react";
import { branchesOf, type Card, cardsIn } from "@/authoring/cards/design.ts";
import { withCard } from "@/authoring/cards/edits.ts";
import { type Subject, subjectsByCard } from "@/authoring/cards/subjects.ts";
import { useComponentWords } from "../../logic-flows/use-component-words.ts";
import { useBranchTitle } from "../flow/parts.tsx";
import { useFlow } from "../flow/use-flow.ts";
import classes from "../panel.module.css";
import { BranchPanel } from "./branch-panel.tsx";
import { CallPanel } from "./call-panel.tsx";
import { ComponentPanel, CopyPanel, DelayPanel } from "./small-panels.tsx";
import { ApprovalPanel, HandlingPanel } from "./step-panels.tsx";

export interface PanelProps<Kind extends Card> {
  card: Kind;
  set(changes: Partial<Kind>): void;
  /** What is set by the time a request reaches the card. */
  known: Subject[];
}

/** The settings of the selected card or branch. Each change is made at once, so there is nothing to confirm. */
export function Panel() {
  const t = useTranslations("builder");
  const { design, selected, select, focus, generation } = useFlow();
  const [branchTitle, components, id] = [useBranchTitle(), useComponentWords(), useId()];
  const panel = useRef<HTMLElement>(null);
  useEffect(() => panel.current?.focus(), []);
  const card = cardsIn(design.cards).find((each) => [each, ...branchesOf(each)].some((part) => part.id === selected));
  if (!card) return null;

  const branch = branchesOf(card).find((each) => each.id === selected);
  const known = subjectsByCard(design).get(card.id) ?? [];
  const close = () => {
    select(undefined);
    focus(selected);
  };
  const onKeyDown = ({ key, target, currentTarget }: KeyboardEvent) => {
    // A list or a dialog that is open closes first.
    const isOwn =
      currentTarget.contains(target as Node) &&
      !(target as Element).matches("[aria-expanded=true][aria-haspopup], [data-expanded]");
    if (key === "Escape" && isOwn) close();
  };
  const kind = card.kind === "component" ? components.title(card.settings.type) : t(`kinds.${card.kind}`);
  return (
    <aside ref={panel} className={classes.panel} tabIndex={-1} aria-labelledby={id} onKeyDownCapture={onKeyDown}>
      <div className={classes.head}>
        <Title order={2} id={id}>
          {branch ? branchTitle(card, branch) : kind}
        </Title>
        <Button size="xs" variant="default" flex="none" onClick={close}>
          {t("panel.done")}
        </Button>
      </div>
      <Stack className={classes.body} key={generation}>
        {branch ? <BranchPanel {...{ card, branch, known }} /> : <CardPanel {...{ card, known }} />}
      </Stack>
    </aside>
  );
}

function CardPanel({ card, known }: Omit<PanelProps<Card>, "set">) {
  const t = useTranslations("builder");
  const { design, change } = useFlow();
  const set = (changes: object) => change(withCard(design, { ...card, ...changes }));
  const shared = { set, known };
  return (
    <>
      <TextInput
        label={t("panel.name")}
        maxLength={200}
        error={!card.name.trim()}
        value={card.name}
        onChange={(event) => set({ name: event.target.value })}
      />
      {card.kind === "approval" && <ApprovalPanel card={card} {...shared} />}
      {card.kind === "handling" && <HandlingPanel card={card} {...shared} />}
      {card.kind === "copy" && <CopyPanel card={card} {...shared} />}
      {card.kind === "delay" && <DelayPanel card={card} {...shared} />}
      {card.kind === "call" && <CallPanel card={card} {...shared} />}
      {card.kind === "component" && <ComponentPanel card={card} {...shared} />}
    </>
  );
}

import { ActionIcon, Button } from "@mantine/core";
import { IconChevronLeft, IconChevronRight, IconPlus } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { blankBranch, conditionalBranch } from "@/authoring/cards/blanks.ts";
import {
  type Branch,
  branchesOf,
  type Card,
  cardsIn,
  defaultBranchOf,
  designLimits,
} from "@/authoring/cards/design.ts";
import { moved, reordered, withCard, withoutBranch, withoutCard } from "@/authoring/cards/edits.ts";
import { Box, type Command, Commands, Pins } from "./box.tsx";
import classes from "./flow.module.css";
import { Gap } from "./gap.tsx";
import { lookOf } from "./kinds.ts";
import { Ending, hueOf, isGateway, KindIcon, Priority, type Split, useBranchTitle, useCardTitle } from "./parts.tsx";
import { useFlow } from "./use-flow.ts";
import { useSentences } from "./use-sentences.ts";

/** Cards one below the other, with a gap to add in around each. `after` names what is above the first. */
export function Run({ cards, branch, after }: { cards: Card[]; branch?: string; after: string }) {
  const t = useTranslations("builder");
  const { design, change, setMoving, focus } = useFlow();
  const sentences = useSentences(design);
  const titleOf = useCardTitle();
  return (
    <>
      <Gap place={{ branch, index: 0 }} after={after} />
      {cards.map((card, index) => {
        const title = titleOf(card);
        const inside = cardsIn([card]).length - 1;
        const moveTo = (to: number) => () => {
          change(moved(design, card, { branch, index: to }) ?? design);
          focus(card.id);
        };
        const remove = () => {
          change(withoutCard(design, card.id));
          focus(cards[index - 1]?.id ?? branch);
        };
        const commands: Command[] = [
          { label: t("flow.up"), run: index > 0 ? moveTo(index - 1) : undefined },
          { label: t("flow.down"), run: index < cards.length - 1 ? moveTo(index + 2) : undefined },
          { label: t("flow.elsewhere"), run: () => setMoving(card) },
          { label: t("flow.delete", { count: inside }), run: remove, isDangerous: true },
        ];
        return (
          <div key={card.id} className={classes.run}>
            {!isGateway(card) && (
              <Box
                id={card.id}
                tone={lookOf(card).tone}
                icon={<KindIcon card={card} />}
                title={title}
                commands={commands}
                sentence={sentences.card(card)}
              />
            )}
            {"branches" in card && branchesOf(card).length > 0 && (
              <Branches card={card} title={title} commands={isGateway(card) ? commands : []} />
            )}
            <Gap place={{ branch, index: index + 1 }} after={title} />
          </div>
        );
      })}
    </>
  );
}

function Branches({ card, title, commands }: { card: Split; title: string; commands: Command[] }) {
  const t = useTranslations("builder.flow");
  const { design, change, select, pinsOn } = useFlow();
  const { kind, branches } = card;
  const add = () => {
    const branch = kind === "condition" ? conditionalBranch() : blankBranch();
    change(
      withCard(design, {
        ...card,
        branches: branches.toSpliced(kind === "condition" ? -1 : branches.length, 0, branch),
      }),
    );
    if (kind !== "parallel") select(branch.id);
  };
  return (
    <fieldset className={classes.split} aria-label={kind === "handling" ? card.question : title}>
      {kind === "handling" && <div className={classes.stem} />}
      <div className={classes.fork}>
        {kind !== "handling" && (
          <span className={classes.title}>
            <KindIcon card={card} />
            {title}
          </span>
        )}
        <Button
          variant="subtle"
          size="compact-xs"
          c="var(--blue)"
          leftSection={<IconPlus size={14} />}
          data-card={kind === "handling" ? undefined : card.id}
          disabled={branches.length >= designLimits.branches}
          onClick={add}
        >
          {t(kind === "handling" ? "addOutcome" : "addBranch")}
        </Button>
        {commands.length > 0 && <Commands of={title} commands={commands} />}
      </div>
      {kind !== "handling" && pinsOn(card.id).length > 0 && (
        <div className={classes.notes}>
          <Pins pins={pinsOn(card.id)} />
        </div>
      )}
      <div className={classes.stem} />
      <div className={classes.branches}>
        {branches.map((branch, index) => (
          <Column key={branch.id} {...{ card, branch, index }} />
        ))}
      </div>
    </fieldset>
  );
}

function Column({ card, branch, index }: { card: Split; branch: Branch; index: number }) {
  const t = useTranslations("builder.flow");
  const { design, change, focus } = useFlow();
  const sentences = useSentences(design);
  const shifting = useTranslations("designer.branch");
  const title = useBranchTitle()(card, branch);
  const { id, rule, cards, ends } = branch;
  const fallback = defaultBranchOf(card);
  const swap = (to: number) => {
    if (!card.branches[to] || card.branches[to] === fallback) return undefined;
    return () => {
      change(withCard(design, { ...card, branches: reordered(card.branches, index, to) }));
      focus(id);
    };
  };
  const remove = () => {
    change(withoutBranch(design, id));
    focus(card.id);
  };
  const commands: Command[] = [
    { label: t("earlier"), run: swap(index - 1) },
    { label: t("later"), run: swap(index + 1) },
    { label: t("delete", { count: cardsIn(cards).length }), run: remove, isDangerous: true },
  ];
  const shifts = [
    { name: "earlierOne", Icon: IconChevronLeft, run: swap(index - 1) },
    { name: "laterOne", Icon: IconChevronRight, run: swap(index + 1) },
  ] as const;
  const sentence =
    card.kind !== "condition" ? undefined : branch === fallback ? sentences.otherwise(card) : sentences.rule(rule);
  return (
    <fieldset className={classes.column} aria-label={title} data-ends={ends} data-hue={hueOf(card, branch)}>
      <div className={classes.stem} />
      <Box
        {...{ id, title, sentence }}
        aside={<Priority card={card} branch={branch} />}
        commands={branch === fallback ? [] : commands}
      >
        {branch !== fallback &&
          shifts.map(
            ({ name, Icon, run }) =>
              run && (
                <ActionIcon
                  key={name}
                  className={classes.shift}
                  data-later={name === "laterOne" || undefined}
                  variant="default"
                  radius="xl"
                  size={22}
                  aria-label={shifting(name, { name: title })}
                  onClick={run}
                >
                  <Icon size={14} />
                </ActionIcon>
              ),
          )}
      </Box>
      <Run cards={cards} branch={id} after={title} />
      <Ending ends={ends} />
    </fieldset>
  );
}

"use client";

import { IconForms } from "@tabler/icons-react";
import Link from "next/link";
import { useTranslations } from "next-intl";
import { createContext, type ReactNode, use } from "react";
import { type Branch, branchesOf, type Card, defaultBranchOf } from "@/authoring/cards/design.ts";
import type { Drawing } from "@/server/processes/drawing.ts";
import { Tag, type Tone } from "../../common/tag.tsx";
import classes from "./flow.module.css";
import { lookOf } from "./kinds.ts";
import { Ending, hueOf, isGateway, KindIcon, Priority, type Split, useBranchTitle, useCardTitle } from "./parts.tsx";
import { useCardSentences } from "./use-card-sentences.ts";
import { Viewport } from "./viewport.tsx";

/** What the caller adds to a card or a branch. */
export interface Note {
  /** How it differs from another version, or how far a trial has come. */
  mark?: keyof typeof markTones;
  /** Where its title leads. */
  href?: string;
  /** Goes below its sentence. */
  line?: ReactNode;
}

interface DrawingProps {
  drawing: Drawing;
  /** By the id of a card or a branch. "" is the start. */
  notes?: Record<string, Note | undefined>;
  /** Tells two drawings on one page apart. */
  label?: string;
}

const NotesContext = createContext<DrawingProps["notes"]>(undefined);
const markTones = {
  added: "green",
  changed: "amber",
  removed: "red",
  passed: "green",
  active: "blue",
  rejected: "red",
} as const;

type Sentences = ReturnType<typeof useCardSentences>;

/** A design's cards, to be read and not edited. */
export function CardsDrawing({ drawing, notes, label }: DrawingProps) {
  const t = useTranslations("builder.flow");
  const { design, people, groups } = drawing;
  const of = (kind: "person" | "group", id: string) =>
    (kind === "person" ? people : groups).find((each) => each.id === id) ?? { id, name: id, known: false };
  const sentences = useCardSentences(design, { of }, drawing);
  return (
    <NotesContext value={notes}>
      <div className={classes.drawing}>
        <Viewport label={label ?? t("drawing")}>
          <div className={classes.flow}>
            <Face id="" tone="blue" icon={<IconForms size={16} />} title={t("start")}>
              {t("fields", { count: design.fields.length })}
            </Face>
            <Run cards={design.cards} sentences={sentences} />
            <div className={classes.terminus} data-tone="grey">
              {t("end")}
            </div>
          </div>
        </Viewport>
      </div>
    </NotesContext>
  );
}

function Run({ cards, sentences }: { cards: Card[]; sentences: Sentences }) {
  const titleOf = useCardTitle();
  return (
    <>
      <div className={classes.gap} />
      {cards.map((card) => (
        <div key={card.id} className={classes.run}>
          {!isGateway(card) && (
            <Face id={card.id} tone={lookOf(card).tone} icon={<KindIcon card={card} />} title={titleOf(card)}>
              {sentences.card(card)}
            </Face>
          )}
          {"branches" in card && branchesOf(card).length > 0 && <Branches card={card} sentences={sentences} />}
          <div className={classes.gap} />
        </div>
      ))}
    </>
  );
}

function Branches({ card, sentences }: { card: Split; sentences: Sentences }) {
  const [titleOf, branchTitleOf] = [useCardTitle(), useBranchTitle()];
  const note = use(NotesContext)?.[card.id];
  const title = card.kind === "handling" ? card.question : titleOf(card);
  const conditionOf = (branch: Branch) =>
    card.kind === "condition" &&
    (branch === defaultBranchOf(card) ? sentences.otherwise(card) : sentences.rule(branch.rule));
  return (
    <fieldset className={classes.split} aria-label={title}>
      {card.kind === "handling" && <div className={classes.stem} />}
      <div className={classes.fork}>
        <span className={classes.title}>
          {isGateway(card) && <KindIcon card={card} />}
          {title}
          {isGateway(card) && note?.mark !== "passed" && <Mark mark={note?.mark} />}
        </span>
      </div>
      {isGateway(card) && note?.line && <div className={classes.notes}>{note.line}</div>}
      <div className={classes.stem} />
      <div className={classes.branches}>
        {card.branches.map((branch) => (
          <fieldset
            key={branch.id}
            className={classes.column}
            aria-label={branchTitleOf(card, branch)}
            data-ends={branch.ends}
            data-hue={hueOf(card, branch)}
          >
            <div className={classes.stem} />
            <Face id={branch.id} title={branchTitleOf(card, branch)} aside={<Priority card={card} branch={branch} />}>
              {conditionOf(branch)}
            </Face>
            <Run cards={branch.cards} sentences={sentences} />
            <Ending ends={branch.ends} />
          </fieldset>
        ))}
      </div>
    </fieldset>
  );
}

function Mark({ mark }: Pick<Note, "mark">) {
  const t = useTranslations("builder.flow.marks");
  return mark && <Tag tone={markTones[mark]}>{t(mark)}</Tag>;
}

interface FaceProps {
  id: string;
  /** A branch's head has none: it takes its branch's colour. */
  tone?: Tone;
  icon?: ReactNode;
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}

function Face({ id, tone, icon, title, aside, children }: FaceProps) {
  const { mark, href, line } = use(NotesContext)?.[id] ?? {};
  return (
    <div className={classes.box} data-tone={tone} data-branch={!tone || undefined} data-mark={mark} data-card={id}>
      <div className={classes.face}>
        <span className={classes.title}>
          {icon}
          {href ? (
            <Link href={href} prefetch={false}>
              {title}
            </Link>
          ) : (
            <span>{title}</span>
          )}
          {aside} <Mark mark={mark} />
        </span>{" "}
        {children && <span className={classes.sentence}>{children}</span>}{" "}
        {line && <div className={classes.sentence}>{line}</div>}
      </div>
    </div>
  );
}

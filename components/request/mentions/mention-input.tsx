import { ActionIcon, Text } from "@mantine/core";
import { IconAt } from "@tabler/icons-react";
import { useFormatter, useTranslations } from "next-intl";
import { type KeyboardEvent, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { hasMentionSign } from "@/common/mention-text.ts";
import type { Mentioned, MentionsRead } from "@/server/requests/mentions.ts";
import { CommentInput, type CommentProps } from "../../common/comment-input.tsx";
import { Notice } from "../../common/notice.tsx";
import { Avatar } from "../../common/person.tsx";
import { Tag } from "../../common/tag.tsx";
import classes from "./mentions.module.css";
import type { Commenting } from "./use-mentions.ts";

type MentionProps = Pick<CommentProps, "label" | "isReason" | "required" | "focused"> & { comment: Commenting };

/**
 * The list has room of its own under the text, which a keystroke makes and nothing else changes. So it never lies over a
 * button, and no answer from the server moves one away from under a finger.
 */
export function MentionInput({ comment, ...props }: MentionProps) {
  const t = useTranslations("mentions");
  const id = useId();
  const input = useRef<HTMLTextAreaElement>(null);
  const [activeId, setActiveId] = useState<string>();
  const { text, suggested, write } = comment;
  const place = Math.max(
    0,
    suggested.findIndex((person) => person.id === activeId),
  );
  const active = suggested[place];

  const edit = (change: () => number) => {
    const caret = flushSync(change);
    input.current?.focus();
    input.current?.setSelectionRange(caret, caret);
  };
  const addSign = () => {
    const caret = input.current?.selectionStart ?? text.length;
    const before = `${text.slice(0, caret).replace(/[\w.+-]$/, "$& ")}@`;
    write({ text: before + text.slice(caret), caret: before.length });
    return before.length;
  };
  const onKeyDown = (event: KeyboardEvent) => {
    // These keys are an input method's own while it composes. Safari ends that just before its last key, which it calls 229.
    if (!active || event.nativeEvent.isComposing || event.keyCode === 229) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    const move = (step: number) => setActiveId(suggested.at((place + step) % suggested.length)?.id);
    if (event.key === "ArrowDown") move(1);
    else if (event.key === "ArrowUp") move(-1);
    else if (event.key === "Escape") comment.close();
    else if (event.key !== "Enter" && event.key !== "Tab") return;
    else if (comment.isCurrent) edit(() => comment.pick(active));
    event.preventDefault();
  };

  if (!comment.mayMention)
    return (
      <CommentInput
        {...props}
        value={text}
        onChange={(text) => write({ text, caret: 0 })}
        description={hasMentionSign(text) ? t("forbidden") : undefined}
        inputWrapperOrder={["label", "input", "description"]}
      />
    );
  return (
    <div>
      <CommentInput
        {...props}
        ref={input}
        value={text}
        placeholder={t("hint")}
        onChange={(text) => write({ text, caret: input.current?.selectionStart ?? text.length })}
        onSelect={({ currentTarget: { selectionStart: caret } }) => write((now) => ({ ...now, caret }))}
        onKeyDown={onKeyDown}
        aria-autocomplete="list"
        aria-controls={active && id}
        aria-activedescendant={active && `${id}-${place}`}
        // Esc then closes the list, and not the dialog.
        data-mantine-stop-propagation={active && true}
        rightSectionProps={{ className: classes.corner }}
        rightSection={
          <ActionIcon
            variant="subtle"
            color="gray"
            title={t("add")}
            aria-label={t("add")}
            onClick={() => edit(addSign)}
          >
            <IconAt size={18} />
          </ActionIcon>
        }
      />
      <div className={classes.room} data-open={comment.hasSign || undefined}>
        {active && (
          <div id={id} role="listbox" aria-label={t("people")}>
            {suggested.map((person, index) => (
              <Option
                key={person.id}
                id={`${id}-${index}`}
                person={person}
                isActive={person === active}
                hasNamesake={suggested.some((other) => other !== person && other.name === person.name)}
                onPick={() => edit(() => comment.pick(person))}
              />
            ))}
          </div>
        )}
        <div role="status" className={classes.outcome}>
          {!active && comment.hasSign && <Outcome {...comment.read} isHeldBack={comment.isHeldBack} />}
        </div>
      </div>
    </div>
  );
}

interface OptionProps {
  id: string;
  person: Mentioned;
  isActive: boolean;
  hasNamesake: boolean;
  onPick(): void;
}

function Option({ id, person, isActive, hasNamesake, onPick }: OptionProps) {
  const t = useTranslations("mentions");
  return (
    <button
      type="button"
      role="option"
      id={id}
      tabIndex={-1}
      aria-selected={isActive}
      className={classes.option}
      // The text keeps the focus, and a phone its keyboard.
      onMouseDown={(event) => event.preventDefault()}
      onClick={onPick}
    >
      <Avatar person={{ ...person, known: true }} />
      <span className={classes.name}>{person.name}</span>
      <span className={classes.detail}>
        {[person.department, hasNamesake && person.id].filter(Boolean).join(" · ")}
      </span>
      {person.gainsAccess && <Tag tone="amber">{t("outside")}</Tag>}
    </button>
  );
}

function Outcome({ mentioned, unknown, isHeldBack }: MentionsRead & { isHeldBack: boolean }) {
  const t = useTranslations("mentions");
  const format = useFormatter();
  const names = (gains: boolean) =>
    format.list(mentioned.filter((each) => each.gainsAccess === gains).map(({ name }) => name));
  const lines = [
    isHeldBack && t("heldBack"),
    names(false) && t("told", { people: names(false) }),
    unknown.length > 0 && t("unknown", { words: format.list(unknown) }),
    !mentioned.length && !unknown.length && t("goOn"),
  ].flatMap((line) => line || []);
  return (
    <>
      {names(true) && <Notice tone="amber">{t("gains", { people: names(true) })}</Notice>}
      {lines.map((line) => (
        <Text key={line} c="dimmed" fz={13}>
          {line}
        </Text>
      ))}
    </>
  );
}

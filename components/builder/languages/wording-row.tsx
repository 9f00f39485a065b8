import { Button, Textarea } from "@mantine/core";
import { useTranslations } from "next-intl";
import { type ClipboardEvent, type KeyboardEvent, useId } from "react";
import type { Language } from "@/engine/base/language.ts";
import { translationLimits } from "@/engine/model/extensions/translations.ts";
import type { Wording } from "@/engine/model/texts.ts";
import classes from "./languages.module.css";

interface RowProps {
  wording: Wording;
  language: Language;
  /** Its translation, and after a paste those of the rows below. */
  onChange(lines: string[]): void;
}

const storable = (text: string) =>
  text
    .toWellFormed()
    .replace(/[\0\uFFFE\uFFFF]/g, "")
    .slice(0, translationLimits.length);

export function WordingRow({ wording: { text, kind, translation = "", was }, language, onChange }: RowProps) {
  const t = useTranslations("languages");
  const id = useId();
  const isLong = kind === "description" || kind === "instructions";

  const goOn = (event: KeyboardEvent<HTMLTextAreaElement>) => {
    // Enter also picks a word in a Chinese input method.
    if (event.key !== "Enter" || event.nativeEvent.isComposing || (isLong && event.shiftKey)) return;
    event.preventDefault();
    const inputs = [...document.querySelectorAll<HTMLElement>(`.${classes.row} textarea`)];
    inputs[inputs.indexOf(event.currentTarget) + 1]?.focus();
  };
  const spread = (event: ClipboardEvent) => {
    const lines = event.clipboardData
      .getData("text")
      .trim()
      .split(/\r\n?|\n/);
    if (isLong || lines.length < 2) return;
    event.preventDefault();
    onChange(lines.map((line) => storable(line.trim())));
  };

  return (
    <div className={classes.row} data-kind={kind}>
      <div className={classes.original}>
        <label htmlFor={id}>{text}</label>
        <span id={`${id}-kind`}>{t(`kinds.${kind}`)}</span>
      </div>
      <div>
        <Textarea
          id={id}
          lang={language}
          autosize
          attributes={{ input: { "aria-describedby": `${id}-kind` } }}
          value={translation}
          onChange={({ target }) => onChange([storable(target.value)])}
          onKeyDown={goOn}
          onPaste={spread}
        />
        {was !== undefined && (
          <div className={classes.was}>
            <span>{t("was", { was })}</span>
            <Button size="compact-xs" variant="default" flex="none" onClick={() => onChange([translation])}>
              {t("stillRight")}
            </Button>
          </div>
        )}
      </div>
    </div>
  );
}

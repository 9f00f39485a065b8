import { Textarea, type TextareaProps } from "@mantine/core";
import { useMediaQuery, useMergedRef } from "@mantine/hooks";
import { useTranslations } from "next-intl";
import { type Ref, useEffect, useRef } from "react";

export interface CommentProps extends Omit<TextareaProps, "onChange"> {
  ref?: Ref<HTMLTextAreaElement>;
  value: string;
  onChange(comment: string): void;
  /** A reason must be given; a comment may. */
  isReason: boolean;
  required?: boolean;
  focused?: boolean;
}

export function CommentInput({ value, onChange, isReason, required = isReason, focused, ref, ...input }: CommentProps) {
  const t = useTranslations();
  const own = useRef<HTMLTextAreaElement>(null);
  // The browser's own words for this are in its language, which need not be the page's.
  const missing = required && !value ? t("fieldProblems.required") : "";
  useEffect(() => own.current?.setCustomValidity(missing), [missing]);
  // On a phone the keyboard would cover the button, for a comment that most people leave empty.
  const isTouch = useMediaQuery("(pointer: coarse)", false, { getInitialValueInEffect: false });
  return (
    <Textarea
      label={t(isReason ? "actions.reason" : "actions.comment")}
      {...input}
      ref={useMergedRef(own, ref)}
      required={required}
      autosize
      minRows={3}
      maxRows={10}
      maxLength={5000}
      value={value}
      onChange={(event) => onChange(event.target.value.trimStart())}
      data-autofocus={(focused && (required || !isTouch)) || undefined}
    />
  );
}

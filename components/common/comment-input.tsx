import { Textarea, type TextareaProps } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { useTranslations } from "next-intl";
import type { Ref } from "react";

export interface CommentProps extends Omit<TextareaProps, "onChange"> {
  ref?: Ref<HTMLTextAreaElement>;
  value: string;
  onChange(comment: string): void;
  /** A reason must be given; a comment may. */
  isReason: boolean;
  required?: boolean;
  focused?: boolean;
}

export function CommentInput({ value, onChange, isReason, required = isReason, focused, ...input }: CommentProps) {
  const t = useTranslations("actions");
  // On a phone the keyboard would cover the button, for a comment that most people leave empty.
  const isTouch = useMediaQuery("(pointer: coarse)", false, { getInitialValueInEffect: false });
  return (
    <Textarea
      label={t(isReason ? "reason" : "comment")}
      {...input}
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

import { Textarea } from "@mantine/core";
import { useTranslations } from "next-intl";

interface CommentProps {
  value: string;
  onChange(comment: string): void;
  /** A reason must be given; a comment may. */
  isReason: boolean;
  required?: boolean;
  focused?: boolean;
}

export function CommentInput({ value, onChange, isReason, required = isReason, focused }: CommentProps) {
  const t = useTranslations("actions");
  return (
    <Textarea
      label={t(isReason ? "reason" : "comment")}
      required={required}
      autosize
      minRows={3}
      maxRows={10}
      maxLength={5000}
      value={value}
      onChange={(event) => onChange(event.target.value.trimStart())}
      data-autofocus={focused || undefined}
    />
  );
}

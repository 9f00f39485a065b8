import { Stack } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useEffect, useRef, useState } from "react";
import type { Field, FieldProblem } from "@/engine/forms/field.ts";
import type { Messages } from "@/messages/index.ts";
import type { Failure } from "../common/use-action.ts";
import { checkDraft, type Draft } from "./draft.ts";
import { FieldGroup } from "./field-group.tsx";

interface FieldsProps {
  fields: Field[];
  draft: Draft;
  onChange(draft: Draft): void;
  tenant: string;
  failure: Failure | undefined;
}

export function Fields({ fields, draft, onChange, tenant, failure }: FieldsProps) {
  const t = useTranslations("fieldProblems");
  const frame = useRef<HTMLDivElement>(null);
  const [changedSince, setChangedSince] = useState<Failure>();
  useEffect(() => {
    if (failure) frame.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [failure]);

  // Nothing is marked before it was sent. After that, a mark follows the typing, and goes when the field is right.
  const refused = failure?.code === "invalid-form" ? (failure.details.problems as FieldProblem[]) : [];
  const problems = refused.length && changedSince === failure ? checkDraft(fields, draft).problems : refused;
  const errorAt = (path: string) => {
    const isAt = ({ field }: FieldProblem) => field === path;
    const found = refused.some(isAt) ? problems.find(isAt) : undefined;
    return found && t(found.problem as keyof Messages["fieldProblems"], { limit: found.limit });
  };
  const change = (next: Draft) => {
    setChangedSince(failure);
    onChange(next);
  };
  return (
    <Stack gap="sm" ref={frame}>
      <FieldGroup fields={fields} draft={draft} onChange={change} tenant={tenant} prefix="" errorAt={errorAt} />
    </Stack>
  );
}

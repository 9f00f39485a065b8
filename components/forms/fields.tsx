import { Stack } from "@mantine/core";
import { useTranslations } from "next-intl";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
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
  /** No field that the failure named has a problem any more. */
  onMended?(): void;
}

/** People press Enter to end a field, and the browser would send the half-filled form around it. */
function holdEnter(event: KeyboardEvent): void {
  const isInField = event.target instanceof Element && event.target.matches("input:not([type=file])");
  if (event.key === "Enter" && isInField) event.preventDefault();
}

export function Fields({ fields, draft, onChange, tenant, failure, onMended }: FieldsProps) {
  const t = useTranslations("fieldProblems");
  const frame = useRef<HTMLDivElement>(null);
  const [changedSince, setChangedSince] = useState<Failure>();
  useEffect(() => {
    if (failure) frame.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [failure]);

  // Nothing is marked before it was sent. After that, a mark follows the typing, and goes when the field is right.
  const refused = failure?.code === "invalid-form" ? (failure.details.problems as FieldProblem[]) : [];
  const problems = refused.length && changedSince === failure ? checkDraft(fields, draft).problems : refused;
  // A table that was refused as empty has its problems in its cells once one of them is filled in.
  const wasRefused = (path: string) => refused.some(({ field }) => `${path}.`.startsWith(`${field}.`));
  const errorAt = (path: string) => {
    const found = wasRefused(path) ? problems.find(({ field }) => field === path) : undefined;
    return found && t(found.problem as keyof Messages["fieldProblems"], { limit: found.limit });
  };
  const change = (next: Draft) => {
    setChangedSince(failure);
    onChange(next);
    // Only reloading mends a form that is outdated.
    if (!refused.length || refused.some(({ problem }) => problem === "unknown")) return;
    const left = checkDraft(fields, next).problems;
    if (!left.some(({ field }) => wasRefused(field))) onMended?.();
  };
  return (
    <Stack gap="sm" ref={frame} onKeyDown={holdEnter}>
      <FieldGroup fields={fields} draft={draft} onChange={change} tenant={tenant} prefix="" errorAt={errorAt} />
    </Stack>
  );
}

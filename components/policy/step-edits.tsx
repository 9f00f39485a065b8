"use client";

import { usePathname, useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { createContext, type ReactNode, use, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { StepSettings } from "@/engine/model/step-settings.ts";
import { useUnsaved } from "../common/unsaved.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import type { Choice } from "../forms/directory-picker.tsx";
import { type Names, useNames } from "../forms/use-names.ts";
import type { RuleValue } from "./use-policy-draft.ts";

// A published step has a page for its rule and one for its settings. What is edited on either stays while one goes
// between them, and is published from either as one version.

interface Edits {
  step: string;
  /** Pinned, so that a version published meanwhile is a conflict and is never silently replaced. */
  version: number;
  /** Each is absent while it is as published. */
  rule?: RuleValue;
  settings?: StepSettings;
  /** Those who were picked, for their names. */
  chosen: Choice[];
}

type Update = (change: (edits: Edits | undefined) => Edits) => void;

const EditsContext = createContext<[Edits | undefined, Update] | undefined>(undefined);

const isStepPage = (pathname: string) => /^\/processes\/[^/]+\/(policy|step)$/.test(pathname);

/** Goes around a process's pages, and so outlives each of them. */
export function StepEdits({ children }: { children: ReactNode }) {
  const [edits, update] = useState<Edits>();
  if (!isStepPage(usePathname()) && edits) update(undefined);
  return <EditsContext value={[edits, update]}>{children}</EditsContext>;
}

interface Published {
  process: { id: string; tenant: string; version: number };
  step: { id: string };
}

export function useStepEdits({ process, step }: Published, named: Choice[]) {
  const t = useTranslations("policy");
  const [router, save] = [useRouter(), useAction()];
  const shared = use(EditsContext);
  if (!shared) throw new Error("Only the pages under /processes/[id] have a step's edits.");
  const [held, update] = shared;
  const [blank] = useState<Edits>({ step: step.id, version: process.version, chosen: [] });
  const own = (edits: Edits | undefined) => (edits?.step === step.id ? edits : blank);
  const { version, rule, settings, chosen } = own(held);
  const [isPublished, setPublished] = useState(false);
  const processHref = `/processes/${process.id}`;
  useUnsaved(
    Boolean(rule ?? settings) && !isPublished,
    (to) => isStepPage(to.pathname) && to.pathname.startsWith(processHref) && to.searchParams.get("step") === step.id,
  );

  const known = useNames(process.tenant, [...named, ...chosen]);
  const names: Names = {
    ...known,
    learn(learnt) {
      known.learn(learnt);
      update((edits) => ({ ...own(edits), chosen: [...own(edits).chosen, ...learnt] }));
    },
  };
  function edit<Part extends "rule" | "settings">(part: Part, published: Edits[Part], value: Edits[Part]) {
    const isSame = JSON.stringify(value) === JSON.stringify(published);
    update((edits) => ({ ...own(edits), [part]: isSame ? undefined : value }));
  }
  /** `shown` is what the page itself shows, which is published whether or not it was edited. */
  function publish(shown: Pick<Edits, "rule"> | Pick<Edits, "settings">) {
    const next = { rule, settings, ...shown };
    const target = { processId: process.id, step: step.id, version };
    const sent = next.rule && { ...next.rule, approvers: next.rule.approvers.length ? next.rule.approvers : undefined };
    return save.run(
      () =>
        sent && !next.settings
          ? perform("savePolicy", { ...target, ...sent })
          : perform("saveStepSettings", { ...target, settings: next.settings as StepSettings, rule: sent }),
      (saved) => {
        setPublished(true);
        confirmDone(t("published", saved));
        router.push(processHref);
      },
    );
  }
  const hrefOf = (page: "policy" | "step") => `${processHref}/${page}?${new URLSearchParams({ step: step.id })}`;
  return { version, rule, settings, names, edit, publish, save, processHref, hrefOf };
}

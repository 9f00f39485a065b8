import { Button } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import type { Finding } from "@/engine/model/finding.ts";
import type { DraftList } from "@/server/processes/drafts/list.ts";
import type { ProcessOverview } from "@/server/processes/overview.ts";
import { Findings } from "../common/findings.tsx";
import { EditButton } from "../design/edit-button.tsx";
import classes from "./processes.module.css";
import { stepHref } from "./steps.tsx";

const mostUnfolded = 4;

/** These are put right on a step's own pages, with no draft. */
const onStepPages = {
  "unread-answer": { page: "step", label: "sayWhichIsYes" },
  "stray-answer": { page: "step", label: "sayWhichIsYes" },
  "no-manager": { page: "step", label: "chooseWhomToAsk", part: "#special-cases" },
  "no-department-head": { page: "step", label: "chooseWhomToAsk", part: "#special-cases" },
  "rounded-share": { page: "policy", label: "editPolicy" },
  "rejection-continues": { page: "policy", label: "editPolicy" },
} as const;

/** What is merely not used is folded away, so that it does not bury what can stop a request. */
export function ProcessFindings({ process, drafts }: { process: ProcessOverview; drafts: DraftList }) {
  const t = useTranslations("processes");
  const { id, findings, executable, versions, drawing, steps } = process;
  // A line's number means nothing to someone who sees cards.
  const inDraft = drawing !== null || versions.items[0]?.isDesigned;
  const folded = findings.filter(({ rule }) => (executable ? rule === "ignored" : rule !== "not-executable"));
  const shown = findings.filter((finding) => !folded.includes(finding));
  const link = (href: string, label: string) => (
    <Button component={Link} href={href} prefetch={false} variant="default" size="xs" flex="none">
      {label}
    </Button>
  );
  const remedyOf = ({ rule, ...finding }: Finding) => {
    const elementId = finding.elementId ?? "";
    if (rule === "unsettled-fields") return link("#route-fields", t("settleFields"));
    // Its binding is on this page, and in no draft.
    if (rule === "binding-ended") return undefined;
    if (rule in onStepPages && steps.some((step) => step.id === elementId)) {
      const way = onStepPages[rule as keyof typeof onStepPages];
      return link(stepHref(id, elementId, way.page) + ("part" in way ? way.part : ""), t(way.label));
    }
    const at =
      rule === "outdated-translation" ? "/settings/languages" : `?${new URLSearchParams({ element: elementId })}`;
    return <EditButton process={process} drafts={drafts} mendsAt={at} />;
  };
  return (
    <>
      {shown.length > 0 && <Findings findings={shown.slice(0, mostUnfolded)} {...{ inDraft, remedyOf }} />}
      {shown.length > mostUnfolded && (
        <details className={classes.folded}>
          <summary>{t("moreFindings", { count: shown.length - mostUnfolded })}</summary>
          <Findings findings={shown.slice(mostUnfolded)} {...{ inDraft, remedyOf }} />
        </details>
      )}
      {folded.length > 0 && (
        <details className={classes.folded}>
          <summary>{t(executable ? "ignored" : "drawnOnly", { count: folded.length })}</summary>
          <Findings findings={folded} inDraft={inDraft} />
        </details>
      )}
    </>
  );
}

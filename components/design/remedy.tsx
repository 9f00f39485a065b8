import { Button, type ButtonProps, Text } from "@mantine/core";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { createContext, type ReactNode, use, useMemo, useState } from "react";
import { type Mend, mendsIn } from "@/authoring/mends.ts";
import type { Finding } from "@/engine/model/finding.ts";
import { Dialog } from "../common/dialog.tsx";
import { confirmDone } from "../common/use-action.ts";
import { type Choice, DirectoryPicker } from "../forms/directory-picker.tsx";
import { useDesign } from "./use-design.ts";
import { useView } from "./use-new-draft.ts";

interface Mending {
  mendOf(finding: Finding): Mend | undefined;
  mend(finding: Finding): void;
}

const MendingContext = createContext<Mending | undefined>(undefined);

/** Makes the open draft's mends, each as one edit. Its dialog outlives the list or the dialog that offered the mend. */
export function Remedies({ children }: { children: ReactNode }) {
  const t = useTranslations("designer.mends");
  const { xml, edit } = useDesign();
  const mendOf = useMemo(() => mendsIn(xml), [xml]);
  const [asked, setAsked] = useState<Finding>();
  const apply = (finding: Finding, person?: string) => {
    const mended = mendOf(finding)?.apply(person);
    setAsked(undefined);
    if (!mended) return;
    edit({ xml: mended });
    confirmDone(t("done"));
  };
  const mend = (finding: Finding) => (mendOf(finding)?.kind === "ask" ? setAsked(finding) : apply(finding));
  return (
    <MendingContext value={{ mendOf, mend }}>
      {children}
      {asked && (
        <WhomToAsk finding={asked} onChoose={(person) => apply(asked, person)} onClose={() => setAsked(undefined)} />
      )}
    </MendingContext>
  );
}

interface AskProps {
  finding: Finding;
  onChoose(person: string): void;
  onClose(): void;
}

function WhomToAsk({ finding, onChoose, onClose }: AskProps) {
  const t = useTranslations("designer.mends");
  const { tenant } = useDesign().draft;
  const [chosen, setChosen] = useState<Choice[]>([]);
  const [isMissed, setMissed] = useState(false);
  return (
    <Dialog
      title={t("askTitle")}
      confirm={t("askConfirm")}
      action={{ isBusy: false, failure: undefined }}
      onConfirm={() => (chosen[0] ? onChoose(chosen[0].id) : setMissed(true))}
      onClose={onClose}
    >
      <Text>{t("askText", { lacks: finding.rule === "no-manager" ? "manager" : "head" })}</Text>
      <DirectoryPicker
        label={t("askLabel")}
        single
        kinds={["person"]}
        tenant={tenant}
        error={isMissed && !chosen.length && t("askMissing")}
        value={chosen}
        onChange={setChosen}
      />
    </Dialog>
  );
}

/** Opens the place where a finding is put right. */
export function useShowFinding(): (finding: Finding) => void {
  const router = useRouter();
  const isDiagram = useView() === "diagram";
  const { draft } = useDesign();
  return ({ rule, subject, elementId }) => {
    const base = `/design/${draft.id}`;
    const query = elementId ? `?${new URLSearchParams({ element: elementId })}` : "";
    if (rule === "unsettled-fields" && draft.process) router.push(`/processes/${draft.process.id}`);
    else if (rule === "outdated-translation") router.push(`${base}/settings/languages`);
    else if (isDiagram) router.push(`${base}/diagram${query}`);
    else if (rule === "unfinished-card" && subject === "name") router.push(`${base}/basics`);
    else if (rule.startsWith("renamed-for") || (rule === "unfinished-card" && subject === "form"))
      router.push(`${base}/form`);
    else router.push(`${base}/flow${query}`);
  };
}

interface RemedyProps extends ButtonProps {
  finding: Finding;
  /** Where the finding is not shown at its place: with no mend, the button leads there. */
  leads?: boolean;
  onChosen?(): void;
}

/** The button that mends a finding, if there is a sure way. */
export function Remedy({ finding, leads, onChosen, ...button }: RemedyProps) {
  const t = useTranslations("designer.mends");
  const mending = use(MendingContext);
  const show = useShowFinding();
  const kind = mending?.mendOf(finding)?.kind;
  if (!kind && !leads) return null;
  const choose = () => {
    onChosen?.();
    if (kind) mending?.mend(finding);
    else show(finding);
  };
  return (
    <Button size="compact-sm" fz={13} variant="default" c="var(--blue)" flex="none" {...button} onClick={choose}>
      {kind ? t(`kinds.${kind}`, { subject: finding.subject }) : t("show")}
    </Button>
  );
}

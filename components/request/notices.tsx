import { Anchor, Button } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import type { Named } from "@/engine/base/named.ts";
import type { RequestDetail } from "@/server/requests/views/detail.ts";
import type { OpenTask } from "@/server/requests/views/open-tasks.ts";
import { Notice } from "../common/notice.tsx";
import { useWords } from "../common/use-words.ts";
import type { Intent } from "./intent.ts";
import { PassDialog } from "./task-dialogs.tsx";

const mostNotices = 5;

/** What the viewer should know before reading on: why it came back, and whose tasks are in an unusual place. */
export function Notices({ request, onIntent }: { request: RequestDetail; onIntent(intent: Intent): void }) {
  const t = useTranslations("request");
  const ways = useTranslations("waysOut");
  const isHeldUp = request.waits.some(({ failed }) => failed) || request.openTasks.some(({ needsOwner }) => needsOwner);
  const some = (test: (task: OpenTask) => boolean) => request.openTasks.filter(test).slice(0, mostNotices);
  return (
    <>
      {request.isReturned && <Returned request={request} />}
      {request.hasEveryApproval && <EveryApproval request={request} />}
      {some(({ needsOwner, kind }) => needsOwner && kind === "resubmit").map(({ id, assignee }) => (
        <Notice key={id} tone="amber">
          {ways("abandoned", { person: assignee?.name ?? "" })}
        </Notice>
      ))}
      {some(({ needsOwner, kind }) => needsOwner && kind !== "resubmit").map((task) => (
        <Notice
          key={task.id}
          tone="amber"
          action={
            task.may.reassign && (
              <Button
                size="xs"
                variant="default"
                onClick={() => onIntent((acting) => <PassDialog {...acting} kind="reassign" task={task} />)}
              >
                {t("assign")}
              </Button>
            )
          }
        >
          {task.assignee
            ? t(holderProblem(task.assignee), { step: task.name, person: task.assignee.name })
            : t("noHolder", { step: task.name })}
        </Notice>
      ))}
      {request.recusal && (isHeldUp ? <OwnHoldup request={request} /> : <Recused {...request.recusal} />)}
      {some(({ may }) => may.resolve).map(({ id, name, may, assignee, delegatedBy }) => (
        <Notice key={id} tone="blue">
          {may.callBack
            ? t("delegatedTo", { step: name, person: assignee?.name ?? "" })
            : t("delegatedBy", { step: name, person: delegatedBy?.name ?? "" })}
        </Notice>
      ))}
      {some(({ barsStandIn }) => barsStandIn).map(({ id, name, assignee }) => (
        <Notice key={id} tone="grey">
          {t("barsStandIn", { step: name, person: assignee?.name ?? "" })}
        </Notice>
      ))}
    </>
  );
}

function EveryApproval({ request: { steps } }: { request: RequestDetail }) {
  const t = useTranslations("progress");
  const { list } = useWords();
  const now = steps.flatMap(({ state, name }) => (state === "now" ? t("quoted", { name }) : []));
  return <Notice tone="blue">{t("everyApproval", { count: now.length, steps: list(now) })}</Notice>;
}

/** What an admin can do about their own request, before they try what they cannot. */
function OwnHoldup({ request: { may, waits } }: { request: RequestDetail }) {
  const t = useTranslations("waysOut");
  const left = [waits.some(({ failed }) => failed) && t("retry"), may.withdraw && t("withdraw")];
  return <Notice tone="grey">{[t("own"), ...left, t("anotherAdmin")].filter(Boolean).join(t("between"))}</Notice>;
}

function Recused({ processId, isOfProcess }: NonNullable<RequestDetail["recusal"]>) {
  const t = useTranslations();
  return (
    <Notice tone="grey">
      {t.rich(isOfProcess ? "request.recusedByProcess" : "request.recusedByStep", {
        setting: t("access.recuse"),
        link: (words) => (
          <Anchor component={Link} href={`/processes/${processId}`} underline="always" inherit>
            {words}
          </Anchor>
        ),
      })}
    </Notice>
  );
}

function Returned({ request: { lastReturn: last } }: { request: RequestDetail }) {
  const t = useTranslations("request");
  if (last?.kind !== "action") return null;
  const { target } = last.action;
  const person = last.actor?.name ?? "";
  return (
    <Notice tone="amber">
      {target ? t("returnedToStep", { person, step: target }) : t("returnedToRequester", { person })}
      {last.comment && <div style={{ whiteSpace: "pre-wrap", fontWeight: 500 }}>{last.comment}</div>}
    </Notice>
  );
}

function holderProblem({ program, deactivated }: Named) {
  if (program) return "programHolder";
  return deactivated ? "deactivatedHolder" : "unknownHolder";
}

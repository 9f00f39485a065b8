import { Button, Group, Stack, Text } from "@mantine/core";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { Answer } from "@/app/_lib/action.ts";
import type { Json } from "@/engine/base/json.ts";
import type { Field } from "@/engine/forms/field.ts";
import type { RouteStep } from "@/server/processes/route-preview.ts";
import type { DraftRow, FormName, SavedDraft } from "@/server/requests/filing/drafts.ts";
import type { Entries } from "@/server/requests/filing/entries.ts";
import type { Filed, Sent } from "@/server/requests/filing/submissions.ts";
import type { Change } from "@/server/requests/views/changes.ts";
import { Dialog } from "../common/dialog.tsx";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { Card } from "../common/page.tsx";
import { useUnsaved } from "../common/unsaved.tsx";
import { confirmDone, type Failure, useAction } from "../common/use-action.ts";
import { RoutePreview } from "../processes/route-preview.tsx";
import { MentionInput } from "../request/mentions/mention-input.tsx";
import { type Commented, type Said, useComment } from "../request/mentions/use-mentions.ts";
import { Corrected } from "./corrected.tsx";
import { checkDraft, draftOf, valuesOf } from "./draft.ts";
import { Fields } from "./fields.tsx";
import classes from "./filing.module.css";
import { EarlierDraft, FiledNotice, LeftBehind, ownRequestPath } from "./filing-notices.tsx";
import { type Content, useSavedDraft } from "./use-saved-draft.ts";
import { UploadWatch, useUploadWatch } from "./use-uploads.ts";

type Sending = Content & Said & ReturnType<ReturnType<typeof useSavedDraft>["sending"]>;

interface FilingProps {
  form: FormName;
  fields: Field[];
  tenant: string;
  /** What it holds where there is no draft. */
  entries?: Entries;
  opened: { saved?: SavedDraft; filed?: Filed };
  /** Offered while the form is untouched. */
  earlierDraft?: DraftRow;
  /** Shown above the form. */
  note?: ReactNode;
  /** Why it was returned, which stays in sight beside the form. */
  reason?: ReactNode;
  /** The request that was returned. `onTaken` is told when the form takes over what was corrected in it. */
  returned?: Commented & { changes: Change[]; onTaken(): void };
  /** Why it cannot be sent just now. What is typed is still kept. */
  obstacle?: ReactNode;
  /** Where to go once its draft is discarded. */
  backHref: string;
  send(sending: Sending): Promise<Answer<Sent>>;
  askRoute(variables: Record<string, Json>): Promise<Answer<RouteStep[]>>;
}

/** The form of a new or a returned request, with its route. It keeps itself as a draft, and files once. */
export function FilingForm(props: FilingProps) {
  const { form, fields, tenant, entries, opened, obstacle, returned } = props;
  const t = useTranslations();
  const router = useRouter();
  const isReturned = "taskId" in form;
  const frame = useRef<HTMLFormElement>(null);
  const { run, isBusy, failure, setFailure } = useAction();
  const keeping = useAction();
  const deleting = useAction();
  const uploads = useUploadWatch();
  const filled = (from?: Entries) =>
    // A returned request's conditions also read values that are not its form's.
    draftOf(fields, { ...(isReturned && entries?.values), ...from?.values }, from?.people);
  const [draft, setDraft] = useState(() => filled(opened.saved ?? entries));
  const comment = useComment(returned, opened.saved?.comment);
  const [left, setLeft] = useState((opened.saved ?? entries)?.left ?? []);
  const [isDiscarding, setDiscarding] = useState(false);
  // Stays set while the next page loads.
  const [isOver, setOver] = useState(Boolean(opened.filed && !opened.saved));
  const variables = valuesOf(fields, draft);
  const { problems } = checkDraft(fields, draft);

  const saved = useSavedDraft({
    form,
    opened,
    content: { variables, comment: comment.text },
    isBusy: isBusy || uploads.isUploading,
    show(other) {
      const next = filled(other);
      setDraft(next);
      comment.write({ text: other.comment, caret: 0 });
      setLeft(other.left);
      return { variables: valuesOf(fields, next), comment: other.comment };
    },
  });
  const keep = async () => {
    const haveArrived = await uploads.finished();
    const isKept = (await saved.save({ isAsked: true })) && haveArrived;
    if (isKept) confirmDone(t("forms.draftSaved"));
    return isKept;
  };
  useUnsaved(!isOver && (saved.isUnsaved || uploads.isUploading), undefined, () => {
    if (uploads.isUploading) confirmDone(t("filing.leavingAfterUpload"));
    return keep();
  });

  const leave = (href: string, message: string) => {
    setOver(true);
    void saved.close();
    confirmDone(message);
    // Back must not lead to a form that looks as if it were still to be sent.
    router.replace(href);
  };
  const showFiled = ({ id, number }: Filed) => leave(ownRequestPath(id), t("filing.filed", { number }));
  const arrive = useEffectEvent(() => opened.filed && !opened.saved && showFiled(opened.filed));
  useEffect(() => void arrive(), []);

  const submit = () => {
    if (isOver || !frame.current?.reportValidity()) return;
    if (problems.length) return setFailure({ code: "invalid-form", message: "", details: { problems } });
    const send = async (said: Said) => {
      // If the answer is lost and the page is read again, it has both the values and the key.
      if (fields.length) await saved.save({ isAsked: !saved.isStored });
      return props.send({ variables, ...said, ...saved.sending() });
    };
    void comment.send({ run }, send, ({ requestId, earlier }) => {
      if (!earlier)
        return leave(ownRequestPath(requestId), t(isReturned ? "actions.done.resubmit" : "catalogue.started"));
      if (earlier.differing.length) saved.setFiled(earlier);
      else showFiled(earlier);
    });
  };
  const submitAsNew = () => {
    saved.takeNewKey();
    saved.setFiled(undefined);
    submit();
  };
  const discard = () =>
    deleting.run(
      async () => perform("deleteDraft", await saved.close()),
      () => leave(props.backHref, t("filing.discarded")),
    );

  const corrected = (changes: Change[]) => {
    const present = filled(entries);
    const values = valuesOf(fields, present);
    const undone = changes.filter(({ name }) => JSON.stringify(values[name]) !== JSON.stringify(variables[name]));
    const take = () => {
      setDraft({ ...draft, ...Object.fromEntries(undone.map(({ name }) => [name, present[name]])) });
      returned?.onTaken();
    };
    return <Corrected changes={changes} undone={undone} onTake={take} />;
  };

  const isTouched = saved.isStored || saved.isUnsaved;
  const { filed } = saved;
  return (
    <form ref={frame} className={classes.filing} onSubmit={(event) => event.preventDefault()}>
      <div className={classes.form}>
        {obstacle}
        {props.note}
        {returned && returned.changes.length > 0 && corrected(returned.changes)}
        {props.earlierDraft && !isTouched && <EarlierDraft draft={props.earlierDraft} onResume={saved.catchUp} />}
        {left.length > 0 && <LeftBehind left={left} />}
        <Card>
          {/* What is typed while it is on its way would be in no request and in no draft. */}
          <Stack gap="sm" inert={isBusy || isOver}>
            <UploadWatch value={uploads.watch}>
              <Fields
                fields={fields}
                draft={draft}
                onChange={setDraft}
                tenant={tenant}
                failure={isBusy ? undefined : failure}
                onMended={() => setFailure(undefined)}
              />
            </UploadWatch>
            {!fields.length && <Text c="dimmed">{t("catalogue.noFields")}</Text>}
            {isReturned && <MentionInput label={t("filing.comment")} comment={comment} isReason={false} />}
          </Stack>
        </Card>
      </div>
      <div className={classes.aside}>
        {props.reason && <div className={classes.reason}>{props.reason}</div>}
        {!obstacle && (
          <div className={classes.route}>
            <RoutePreview values={variables} isComplete={!problems.length} ask={props.askRoute} />
          </div>
        )}
      </div>
      <Stack gap="sm" className={classes.actions}>
        {saved.isSplit && !filed && <Notice tone="amber">{t("filing.split")}</Notice>}
        {filed && !isOver && (
          <FiledNotice filed={filed} fields={fields} onSubmitAsNew={isReturned ? undefined : submitAsNew} />
        )}
        <SendingFailure failure={failure ?? saved.failure} isOfDraft={!failure} />
        <Group gap="xs">
          <Button
            onClick={submit}
            loading={isBusy || isOver}
            disabled={Boolean(obstacle)}
            miw={140}
            flex={{ base: 1, xs: "none" }}
          >
            {t(isReturned ? "actions.resubmit" : "catalogue.submit")}
          </Button>
          {fields.length > 0 && (
            <Button
              variant="default"
              onClick={() => keeping.run(async () => ({ value: await keep() }))}
              loading={keeping.isBusy}
              disabled={isBusy || isOver}
            >
              {t("forms.saveDraft")}
            </Button>
          )}
          {isTouched && !isOver && (
            <Group gap="xs" justify="space-between" flex="1 1 15rem">
              <Text c="dimmed" fz={13}>
                {t(`filing.state.${stateOf(saved, uploads.isUploading)}`)}
              </Text>
              <Button variant="subtle" color="gray" c="dimmed" size="compact-sm" onClick={() => setDiscarding(true)}>
                {t("filing.discard")}
              </Button>
            </Group>
          )}
        </Group>
      </Stack>
      {isDiscarding && (
        <Dialog
          title={t("filing.discard")}
          confirm={t("common.delete")}
          dangerous
          action={deleting}
          onConfirm={discard}
          onClose={() => setDiscarding(false)}
        >
          <Text>{t("forms.deleteDraftText")}</Text>
        </Dialog>
      )}
    </form>
  );
}

function stateOf({ failure, isUnsaved }: { failure?: Failure; isUnsaved: boolean }, isUploading: boolean) {
  if (failure) return "unsaved";
  return isUnsaved || isUploading ? "saving" : "saved";
}

/** Here a lost answer needs no checking, because trying again files nothing twice. */
function SendingFailure({ failure, isOfDraft }: { failure: Failure | undefined; isOfDraft: boolean }) {
  const t = useTranslations("filing");
  if (failure?.code === "stale-revision") return <Notice tone="amber">{t("correctedMeanwhile")}</Notice>;
  if (failure?.code !== "no-answer") return <FailureNotice failure={failure} />;
  return <Notice tone={isOfDraft ? "amber" : "red"}>{t(isOfDraft ? "draftUnanswered" : "unanswered")}</Notice>;
}

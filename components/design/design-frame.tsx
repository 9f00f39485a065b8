"use client";

import { Center, Loader } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { useTranslations } from "next-intl";
import { type ContextType, type ReactNode, useEffect, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { FailureNotice } from "../common/failure.tsx";
import { NotFound } from "../common/not-found.tsx";
import { confirmDone, type Failure } from "../common/use-action.ts";
import { Conflicts } from "./conflicts.tsx";
import classes from "./design.module.css";
import { DesignHeader } from "./design-header.tsx";
import { DraftStore } from "./draft-store.ts";
import { Remedies } from "./remedy.tsx";
import { DraftContext, useDesign } from "./use-design.ts";

/** The draft is read once, here: a page that is sent again, or comes from the browser's history, must not replace it. */
export function DesignFrame({ draftId, children }: { draftId: string; children: ReactNode }) {
  const t = useTranslations("design");
  const [opened, setOpened] = useState<ContextType<typeof DraftContext>>();
  const [failure, setFailure] = useState<Failure>();
  useEffect(() => {
    perform("readProcessDraft", draftId).then(
      (answer) =>
        answer.refused
          ? setFailure(answer.refused)
          : setOpened({ draft: answer.value, store: new DraftStore(answer.value) }),
      () => setFailure({ code: "no-answer", message: "", details: {} }),
    );
  }, [draftId]);

  if (failure?.code === "not-found") return <NotFound />;
  if (!opened)
    return (
      <Center p="xl" data-fills-window={failure ? undefined : true}>
        {failure ? <FailureNotice failure={failure} /> : <Loader role="img" aria-label={t("opening")} />}
      </Center>
    );
  return (
    <DraftContext value={opened}>
      <Remedies>
        <Frame>{children}</Frame>
      </Remedies>
    </DraftContext>
  );
}

function Frame({ children }: { children: ReactNode }) {
  const { store, state } = useDesign();
  const isUnsaved = state.saved !== state.content;
  useHotkeys([
    ["mod+Z", store.undo],
    ["mod+shift+Z", store.redo],
    ["mod+Y", store.redo],
  ]);
  const rescued = useTranslations("design")("rescued");
  useEffect(() => store.attend(() => confirmDone(rescued)), [store, rescued]);
  useEffect(() => {
    if (!isUnsaved) return;
    const warn = (event: Event) => event.preventDefault();
    window.addEventListener("beforeunload", warn);
    return () => window.removeEventListener("beforeunload", warn);
  }, [isUnsaved]);
  return (
    <div className={classes.frame} data-fills-window>
      <DesignHeader />
      <Conflicts />
      <div className={classes.view}>{children}</div>
    </div>
  );
}

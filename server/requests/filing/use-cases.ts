import { anyViewer } from "../../platform/access.ts";
import { UseCase } from "../../platform/use-case.ts";
import { deleteDraft, listDrafts, readDraft, saveDraft } from "./drafts.ts";
import { entriesToFileAgain } from "./file-again.ts";
import { resubmitForm, routeAfterResubmitting, submitStartForm } from "./submit.ts";

/** For the pages' forms. A program has `POST /requests` and its `Idempotency-Key`. */
export const filingUseCases = {
  listDrafts: new UseCase({ right: anyViewer, run: listDrafts }),
  readDraft: new UseCase({ right: anyViewer, run: readDraft, action: "keeps-page" }),
  saveDraft: new UseCase({ right: anyViewer, run: saveDraft, action: "keeps-page" }),
  deleteDraft: new UseCase({ right: anyViewer, run: deleteDraft, action: "refreshes-page" }),
  entriesToFileAgain: new UseCase({ right: anyViewer, run: entriesToFileAgain }),
  submitStartForm: new UseCase({ right: anyViewer, run: submitStartForm, action: "refreshes-page" }),
  resubmitForm: new UseCase({ right: anyViewer, run: resubmitForm, action: "refreshes-page" }),
  routeAfterResubmitting: new UseCase({ right: anyViewer, run: routeAfterResubmitting, action: "keeps-page" }),
};

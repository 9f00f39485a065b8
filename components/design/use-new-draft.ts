import { usePathname, useRouter } from "next/navigation";
import { perform } from "@/app/_actions/perform.ts";
import type { DraftCreation } from "@/server/processes/drafts/drafts.ts";
import { bytesOf } from "../common/file-bytes.ts";
import { useAction } from "../common/use-action.ts";

export const views = ["basics", "form", "flow", "settings", "diagram"] as const;
export type View = (typeof views)[number];

export const useView = () => usePathname().split("/")[3] as View;

/** Begins a draft and opens it: with no `view`, as cards if they can say it, or at the rest of an address, `at`. */
export function useNewDraft(at = "") {
  const router = useRouter();
  const action = useAction();
  const begin = (input: DraftCreation, view?: View, file?: File) =>
    action.run(
      async () => perform("createProcessDraft", { ...input, bytes: file && (await bytesOf(file)) }),
      ({ id }) => router.push(view ? `/design/${id}/${view}` : `/design/${id}${at}`),
    );
  return { ...action, begin };
}

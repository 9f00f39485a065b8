import { createContext, lazy, type MouseEvent, Suspense, use, useState } from "react";
import type { Attachment } from "@/engine/forms/types/files.ts";
import { mayBeShown } from "./sheets.ts";

const FileViewer = lazy(() => import("./file-viewer.tsx"));

/** All the files on a page, so that the viewer steps from one line's receipt to the next one's. */
export const FilesOnPage = createContext<Attachment[]>([]);

/** There is room for one viewer, whichever list has opened it. */
let closeLast: (() => void) | undefined;

/** `open` is for a click on a file's link. It leaves the link alone where there is nothing to show. */
export function useFileViewer(listed: Attachment[]) {
  const onPage = use(FilesOnPage);
  const [opened, setOpened] = useState<{ id: string; opener: HTMLElement }>();
  const close = () => setOpened(undefined);
  const open = (event: MouseEvent<HTMLElement>, { id, name }: Attachment) => {
    if (!mayBeShown(name) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    closeLast?.();
    closeLast = close;
    setOpened({ id, opener: event.currentTarget });
  };
  const isOpened = ({ id }: Attachment) => id === opened?.id;
  const files = (onPage.some(isOpened) ? onPage : listed).filter(({ name }) => mayBeShown(name));
  // A file that has been removed or replaced meanwhile is not left beside what took its place.
  const file = files.find(isOpened);
  const viewer = opened && file && (
    <Suspense>
      <FileViewer
        {...{ file, files }}
        opener={opened.opener}
        onStep={({ id }) => setOpened({ ...opened, id })}
        onClose={close}
      />
    </Suspense>
  );
  return { open, viewer };
}

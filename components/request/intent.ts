import type { ReactNode } from "react";
import type { RequestDetail } from "@/server/requests/views/detail.ts";

/** What every dialog of the request's page is given. */
export interface Acting {
  request: RequestDetail;
  onClose(): void;
  /** The task has left the viewer's hands. */
  onDecided?(taskId: string): void;
}

/** What someone has asked to do, as the dialog in which they confirm it. */
export type Intent = (acting: Acting) => ReactNode;

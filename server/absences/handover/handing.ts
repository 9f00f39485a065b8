import type { HandoverItem } from "../../../common/handover-item.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Person } from "../../platform/database/generated/client.ts";

/** One handover, real or previewed, of what depends on a leaver. */
export interface Handing {
  viewer: Viewer;
  leaver: Person;
  /** Absent in a preview that only lists. */
  successor?: Person;
  comment?: string;
  /** Rights that the successor is not to get. */
  leaveOut?: Pick<HandoverItem, "kind" | "id">[];
  isPreview: boolean;
  /** How many requests a page's preview looks into, since it runs a command on each. */
  mostRequests?: number;
}

/** No id holds a comma, so where no successor is chosen yet, this one clashes with nobody. */
export const successorId = ({ successor }: Pick<Handing, "successor">) => successor?.id ?? ",";

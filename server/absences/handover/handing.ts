import type { Viewer } from "../../platform/access.ts";
import type { Person } from "../../platform/database/generated/client.ts";

/** One handover, real or previewed, of what depends on a leaver. */
export interface Handing {
  viewer: Viewer;
  leaver: Person;
  /** Absent in a preview that only lists. */
  successor?: Person;
  comment?: string;
  isPreview: boolean;
}

/** No id holds a comma, so where no successor is chosen yet, this one clashes with nobody. */
export const successorId = ({ successor }: Handing) => successor?.id ?? ",";

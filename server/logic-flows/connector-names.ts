import { requireManager, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";

/** For the forms of components. */
export async function connectorNames({ engine: { connectors } }: Context, viewer: Viewer) {
  requireManager(viewer);
  return connectors.names();
}

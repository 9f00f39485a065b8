import { z } from "zod";
import { type Pack, packSchema } from "../../../engine/host.ts";
import { auditPack, evidenceKey } from "../../requests/audit-pack.ts";
import { route } from "./route.ts";

export const evidenceRoutes = [
  route({
    method: "get",
    path: "/requests/{id}/audit-pack",
    summary: "Export a request's signed history, for `countersign verify` (admin or auditor)",
    answer: packSchema,
    run: ({ context, viewer, id }) => auditPack(context, viewer, id),
    present: ({ pack }: { pack: Pack }) => pack,
  }),
  route({
    method: "get",
    path: "/evidence-key",
    summary: "Read the public key that audit packs are signed with (admin or auditor)",
    answer: z.object({ key: z.string() }),
    run: async ({ context, viewer }) => evidenceKey(context, viewer),
    present: (answer: { key: string }) => answer,
  }),
];

import { notFound } from "../base/not-found.ts";
import type { Pack } from "../evidence/pack.ts";
import type { SigningKey } from "../evidence/signing.ts";
import { signed } from "../evidence/signing.ts";
import { chainedHistory } from "../store/history.ts";
import type { Dependencies } from "./dependencies.ts";
export function auditPacksOver({ sql, repository, signingKey, clock }: Dependencies) {
  function key(): SigningKey {
    if (!signingKey) throw new Error("This engine was given no signing key.");
    return signingKey;
  }

  return {
    publicKey: () => key().publicKey,

    /** `number` is the one that people know the request by. */
    async export(requestId: string): Promise<{ number: string; pack: Pack }> {
      const history = await chainedHistory(sql, requestId);
      if (!history) throw notFound({ requestId });
      const { head, events, revisions, definitionIds } = history;
      const models = [];
      for (const definition of definitionIds)
        models.push({ definition, bytes: Buffer.from((await repository.source(definition)).bytes).toString("base64") });
      const at = clock.now().toISOString();
      const pack: Pack = {
        format: "countersign-audit-pack",
        version: 1,
        request: requestId,
        seal: head.seal ?? undefined,
        exported: { ...signed(key(), `export ${at}`, requestId, head), at },
        numbered: { number: head.number, signature: signed(key(), `number ${head.number}`, requestId, head).signature },
        events,
        revisions,
        models,
      };
      return { number: head.number, pack };
    },
  };
}

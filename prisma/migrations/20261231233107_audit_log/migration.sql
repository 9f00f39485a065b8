-- CreateTable
CREATE TABLE "audit_entry" (
    "id" TEXT NOT NULL,
    "tenant" TEXT NOT NULL,
    "sequence" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "actor" TEXT,
    "action" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "hash" TEXT NOT NULL,

    CONSTRAINT "audit_entry_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "audit_entry_at_id_idx" ON "audit_entry"("at", "id");

-- CreateIndex
CREATE INDEX "audit_entry_actor_at_idx" ON "audit_entry"("actor", "at");

-- CreateIndex
CREATE INDEX "audit_entry_subject_at_idx" ON "audit_entry"("subject", "at");

-- CreateIndex
CREATE UNIQUE INDEX "audit_entry_tenant_sequence_key" ON "audit_entry"("tenant", "sequence");

CREATE TRIGGER "append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "audit_entry"
  FOR EACH STATEMENT EXECUTE FUNCTION "refuse_change"();

-- The link is that of engine/base/hashes.ts. Writers queue at one lock until they commit, so no two take the same place,
-- and two that write to several tenants cannot deadlock.
CREATE FUNCTION "chain_audit_entry"() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  previous RECORD;
BEGIN
  PERFORM pg_advisory_xact_lock(TG_RELID::int, 0);
  SELECT "sequence", "hash" INTO previous FROM "audit_entry" WHERE "tenant" = NEW."tenant" ORDER BY "sequence" DESC LIMIT 1;
  NEW."sequence" := coalesce(previous."sequence", 0) + 1;
  NEW."hash" := encode(sha256(convert_to(coalesce(previous."hash", '') || E'\n' || NEW."text", 'UTF8')), 'hex');
  RETURN NEW;
END $$;

CREATE TRIGGER "chained" BEFORE INSERT ON "audit_entry" FOR EACH ROW EXECUTE FUNCTION "chain_audit_entry"();

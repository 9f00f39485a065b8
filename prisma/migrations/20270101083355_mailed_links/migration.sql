ALTER TABLE "password_link"
  DROP CONSTRAINT "password_link_pkey",
  ADD COLUMN "is_own" BOOLEAN NOT NULL DEFAULT false,
  ADD COLUMN "address" TEXT,
  ADD COLUMN "delivery_id" TEXT,
  ALTER COLUMN "hash" DROP NOT NULL,
  ALTER COLUMN "created_by" DROP NOT NULL,
  ADD CONSTRAINT "password_link_pkey" PRIMARY KEY ("person_id", "is_own");
CREATE UNIQUE INDEX "password_link_delivery_id_key" ON "password_link"("delivery_id");

ALTER TABLE "preference" ADD COLUMN "hides_checklist" BOOLEAN NOT NULL DEFAULT false;

CREATE INDEX "person_not_joined" ON "person" ("id")
  WHERE "kind" = 'person' AND "active" AND "password_hash" IS NULL AND "sso_subject" IS NULL;
CREATE INDEX "person_by_email" ON "person" (lower("email" COLLATE "C")) WHERE "email" IS NOT NULL;
-- Every page of an admin asks whether there is any.
CREATE INDEX "person_with_tenant" ON "person" ("tenant") WHERE "tenant" <> '';

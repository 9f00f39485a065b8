-- AlterTable
ALTER TABLE "process" ADD COLUMN     "trusts_callers" BOOLEAN NOT NULL DEFAULT false,
ALTER COLUMN "recuse_requester" SET DEFAULT true,
ALTER COLUMN "allow_override" SET DEFAULT false;

-- Nothing recorded how a process was first deployed, so those that exist go on as they did.
UPDATE "process" SET "trusts_callers" = true;

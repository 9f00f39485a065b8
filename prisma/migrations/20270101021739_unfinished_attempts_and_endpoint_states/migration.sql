-- AlterTable
ALTER TABLE "delivery" ADD COLUMN     "unfinished" SMALLINT NOT NULL DEFAULT 0;

-- AlterTable
ALTER TABLE "job" ADD COLUMN     "unfinished" SMALLINT NOT NULL DEFAULT 0;

-- AlterTable
ALTER TABLE "webhook" ADD COLUMN     "disabled_at" TIMESTAMPTZ(3),
ADD COLUMN     "former_secret" TEXT,
ADD COLUMN     "former_until" TIMESTAMPTZ(3),
ADD COLUMN     "paused_until" TIMESTAMPTZ(3);

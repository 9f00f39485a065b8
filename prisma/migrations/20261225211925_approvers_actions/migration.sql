-- AlterTable
ALTER TABLE "seat" ADD COLUMN     "added_by" TEXT,
ADD COLUMN     "veto" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "weight" INTEGER NOT NULL DEFAULT 1;

-- AlterTable
ALTER TABLE "task" ADD COLUMN     "added_by" TEXT,
ADD COLUMN     "automatic" TEXT,
ADD COLUMN     "delegation" TEXT,
ADD COLUMN     "held_for" TEXT,
ADD COLUMN     "kind" TEXT NOT NULL DEFAULT 'step',
ADD COLUMN     "owner" TEXT,
ADD COLUMN     "parent_id" TEXT,
ADD COLUMN     "revision" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "signs" TEXT;

-- CreateTable
CREATE TABLE "stand_in" (
    "id" TEXT NOT NULL,
    "person_id" TEXT NOT NULL,
    "stand_in_id" TEXT NOT NULL,
    "starts_at" TIMESTAMPTZ(3) NOT NULL,
    "ends_at" TIMESTAMPTZ(3) NOT NULL,
    "created_by" TEXT NOT NULL,

    CONSTRAINT "stand_in_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "calendar_day" (
    "tenant" TEXT NOT NULL,
    "day" TEXT NOT NULL,
    "working" BOOLEAN NOT NULL,
    "name" TEXT NOT NULL,

    CONSTRAINT "calendar_day_pkey" PRIMARY KEY ("tenant","day")
);

-- CreateIndex
CREATE INDEX "stand_in_person_id_idx" ON "stand_in"("person_id");

-- CreateIndex
CREATE INDEX "stand_in_stand_in_id_idx" ON "stand_in"("stand_in_id");

-- AddForeignKey
ALTER TABLE "stand_in" ADD CONSTRAINT "stand_in_person_id_fkey" FOREIGN KEY ("person_id") REFERENCES "person"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "stand_in" ADD CONSTRAINT "stand_in_stand_in_id_fkey" FOREIGN KEY ("stand_in_id") REFERENCES "person"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Whose turn is next, where seats vote in order.
CREATE INDEX "seat_waiting" ON "seat"("round_id", "position") WHERE "state" = 'waiting';
CREATE INDEX "participant_copied" ON "participant"("name") WHERE "kind" = 'copied';
ALTER TABLE "stand_in" ADD CONSTRAINT "stand_in_makes_sense" CHECK ("person_id" <> "stand_in_id" AND "starts_at" < "ends_at");

-- AlterTable
ALTER TABLE "notification" ADD COLUMN     "audit_entry_id" TEXT,
ALTER COLUMN "root_id" DROP NOT NULL;

-- CreateTable
CREATE TABLE "keyholder" (
    "person_id" TEXT NOT NULL,
    "way" TEXT NOT NULL,
    "holder_id" TEXT NOT NULL,
    "how" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "lapses_at" TIMESTAMPTZ(3),

    CONSTRAINT "keyholder_pkey" PRIMARY KEY ("person_id","way","holder_id")
);

-- AddForeignKey
ALTER TABLE "keyholder" ADD CONSTRAINT "keyholder_person_id_fkey" FOREIGN KEY ("person_id") REFERENCES "person"("id") ON DELETE CASCADE ON UPDATE CASCADE;

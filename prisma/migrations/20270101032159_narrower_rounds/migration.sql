-- Their text is two thirds of the size, and is stored as it comes.
ALTER TABLE "round" ALTER COLUMN "settings" TYPE JSON, ALTER COLUMN "tally" TYPE JSON, ALTER COLUMN "standing" TYPE JSON;

-- A request's seats are found through its rounds.
DROP INDEX "seat_root_id_idx";

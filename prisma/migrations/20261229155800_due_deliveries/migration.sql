-- The queue is nearly empty whenever it is analyzed. PostgreSQL then finds rows by id through any index that holds the id,
-- reading all of it for each. The condition keeps this one to the claims.
DROP INDEX "delivery_lane_due_at_id_idx";
CREATE INDEX "delivery_due" ON "delivery" ("lane", "due_at", "id") WHERE "due_at" IS NOT NULL;

-- Few among many, so their lists would otherwise pass over everyone else.
CREATE INDEX "person_deactivated" ON "person"("id") WHERE NOT "active";
CREATE INDEX "person_service" ON "person"("kind", "id") WHERE "kind" = 'service';

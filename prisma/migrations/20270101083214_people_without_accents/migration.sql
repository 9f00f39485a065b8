-- Text as someone types it in a search: in lower case, in ordinary width and without accents. The extension `unaccent`
-- would need installing. `common/unaccented.ts` does the same in the browser.
CREATE FUNCTION "unaccented"(words TEXT) RETURNS TEXT LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN CASE WHEN octet_length(words) = length(words) THEN lower(words COLLATE "C") COLLATE "default"
    ELSE lower(normalize(regexp_replace(regexp_replace(regexp_replace(
      translate(regexp_replace(normalize(words, NFKD), '[\u0300-\u036f]', '', 'g'), 'ØøŁłĐđÐðĦħıI’', 'oollddddhhii'''),
      '[ßẞ]', 'ss', 'g'), '[Ææ]', 'ae', 'g'), '[Œœ]', 'oe', 'g'), NFC)) END;

DROP INDEX "person_found";
CREATE INDEX "person_found" ON "person"
  USING GIN ("search_grams"("unaccented"("id" || ' ' || "name" || ' ' || coalesce("email", ''))))
  WITH (gin_pending_list_limit = 64);

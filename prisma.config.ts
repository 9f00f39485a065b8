import { defineConfig } from "prisma/config";

// `prisma generate` does not use the schema engine, but would download it. Any existing path stops that.
// The CLI's `migrate` commands then do nothing: use `npm run migration`.
process.env.PRISMA_SCHEMA_ENGINE_BINARY ??= process.execPath;

export default defineConfig({ schema: "prisma/schema.prisma" });

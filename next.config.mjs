import { PHASE_PRODUCTION_SERVER } from "next/constants.js";

const config = {
  poweredByHeader: false,
  // `npm test` checks the types, so a first start need not wait for that.
  typescript: { ignoreBuildErrors: true },
  // No page uses it, and without this its route would be served.
  images: { unoptimized: true },
  experimental: {
    // Nothing reads them, and they are a tenth of the build.
    turbopackSourceMaps: false,
    optimizePackageImports: ["@mantine/core", "@mantine/hooks"],
    // It serves the next build, and CI makes only one.
    turbopackFileSystemCacheForBuild: process.env.CI !== "true",
    // The largest BPMN file, and its multipart wrapping.
    serverActions: { bodySizeLimit: "6mb" },
  },
};

export default async function configure(phase) {
  // The plugin is for the build. It loads native compilers, and looks for sources that an installed package lacks.
  if (phase === PHASE_PRODUCTION_SERVER) return config;
  const { default: createNextIntlPlugin } = await import("next-intl/plugin");
  return createNextIntlPlugin("./app/_lib/language.ts")(config);
}

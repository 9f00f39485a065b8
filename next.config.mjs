import createNextIntlPlugin from "next-intl/plugin";

export default createNextIntlPlugin("./app/_lib/language.ts")({
  poweredByHeader: false,
  // `npm test` checks the types, so a first start need not wait for that.
  typescript: { ignoreBuildErrors: true },
  experimental: {
    optimizePackageImports: ["@mantine/core", "@mantine/hooks"],
    // The largest BPMN file, and its multipart wrapping.
    serverActions: { bodySizeLimit: "6mb" },
  },
});

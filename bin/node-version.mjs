// The range is Prisma's, which is the narrowest of our packages'.
const [major, minor] = process.versions.node.split(".").map(Number);
if (!(major >= 24 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19))) {
  console.error(
    `This is Node.js ${process.version}. Countersign needs 20.19 or a later 20, 22.12 or a later 22, or 24 or newer, as Prisma does. Install one of those.`,
  );
  process.exit(1);
}

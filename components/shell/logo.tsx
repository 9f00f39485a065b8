import { Group, Image, Text } from "@mantine/core";

export function Logo() {
  return (
    <Group gap={10} wrap="nowrap">
      <Image src="/icon.svg" alt="" w={28} h={28} />
      <Text fw={650} fz={16}>
        Countersign
      </Text>
    </Group>
  );
}

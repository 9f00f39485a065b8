import type { Context } from "../platform/context.ts";
import type { Prisma } from "../platform/database/generated/client.ts";

export type Transaction = Prisma.TransactionClient;

/**
 * Changes to the directory run one at a time, because its rules span rows: two admins must not both succeed in
 * demoting each other, or in closing a circle of managers from both ends. Readers, and so votes, do not wait.
 */
export function changeDirectory<T>({ prisma }: Context, change: (transaction: Transaction) => Promise<T>): Promise<T> {
  return prisma.$transaction(async (transaction) => {
    await transaction.$executeRaw`lock table person in share row exclusive mode`;
    return change(transaction);
  });
}

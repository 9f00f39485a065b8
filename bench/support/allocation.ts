import { GCProfiler, getHeapStatistics } from "node:v8";

const inUse = ({ used_heap_size, external_memory } = getHeapStatistics()) => used_heap_size + external_memory;

/** Megabytes, on the heap and in buffers, whether or not they are still held. It bounds the peak from above. */
export async function allocatedBy(work: () => Promise<unknown>): Promise<number> {
  const profiler = new GCProfiler();
  profiler.start();
  let bytes = -inUse();
  await work();
  bytes += inUse();
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    const [before, after] = [beforeGC.heapStatistics, afterGC.heapStatistics];
    bytes += before.usedHeapSize + before.externalMemory - after.usedHeapSize - after.externalMemory;
  }
  return bytes / 2 ** 20;
}

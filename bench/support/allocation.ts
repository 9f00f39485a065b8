import { GCProfiler, getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const inUse = ({ used_heap_size, external_memory } = getHeapStatistics()) => used_heap_size + external_memory;

/** Megabytes, on the heap and in buffers, whether or not they are still held. It bounds the peak from above. */
export async function allocatedBy(work: () => Promise<unknown>): Promise<number> {
  // Otherwise another thread frees buffers between collections, where nothing counts them.
  setFlagsFromString("--no-concurrent-array-buffer-sweeping");
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  const profiler = new GCProfiler();
  profiler.start();
  let bytes = -inUse();
  await work();
  bytes += inUse();
  setFlagsFromString("--concurrent-array-buffer-sweeping");
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    const [before, after] = [beforeGC.heapStatistics, afterGC.heapStatistics];
    bytes += before.usedHeapSize + before.externalMemory - after.usedHeapSize - after.externalMemory;
  }
  return bytes / 2 ** 20;
}

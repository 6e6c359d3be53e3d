package sightline.model;

/**
 * The launch configuration of a kernel. Memory sizes are in bytes.
 *
 * @param sharedCarveout the shared memory of each multiprocessor that the driver configured, or 0 if unknown
 * @param localTotal the local memory that was reserved for all threads that the GPU can hold, or 0 if unknown
 */
public record LaunchConfig(
        Dim3 grid,
        Dim3 block,
        int registers,
        int staticShared,
        int dynamicShared,
        int sharedCarveout,
        long localTotal) {

    public record Dim3(int x, int y, int z) {
        public long getVolume() {
            return (long) x * y * z;
        }

        /** Returns text such as {@code 128 × 4}, without trailing dimensions of 1. */
        public String formatExtent() {
            return x + (y == 1 && z == 1 ? "" : " × " + y) + (z == 1 ? "" : " × " + z);
        }
    }

    public long getThreadCount() {
        return grid.getVolume() * block.getVolume();
    }

    public long getSharedBytes() {
        return (long) staticShared + dynamicShared;
    }

    /** Returns the numbers of gangs, workers and vector lanes, which OpenACC compilers map to the grid and the block. */
    public String formatGangWorkerVector() {
        return grid.getVolume() + "/" + (long) block.y() * block.z() + "/" + block.x();
    }
}

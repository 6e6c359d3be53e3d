package sightline.analysis.kernel;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import sightline.model.Gpu;
import sightline.model.LaunchConfig;
import sightline.model.Multiprocessor;
import sightline.util.Units;

/**
 * The theoretical occupancy of a launch: how many of its warps a multiprocessor holds at once.
 *
 * @param fraction of the warps that a multiprocessor can hold
 * @param limiters the resources that all have to be relaxed for another block to fit
 * @param waves how often the grid fills the GPU
 */
public record Occupancy(int blocksPerSm, double fraction, List<Limiter> limiters, double waves) {
    private static final int MIN_COMPUTE_MAJOR = 6;

    /** Registers are allocated to each warp in units of this many. */
    private static final int REGISTER_GRANULARITY = 256;

    /** From compute capability 8.0 on, the driver takes this much shared memory for each block. */
    private static final int RESERVED_SHARED_BYTES = 1024;

    public enum Limiter {
        WARPS("warps per SM"),
        BLOCKS("blocks per SM"),
        REGISTERS("registers"),
        SHARED_MEMORY("shared memory");

        private final String title;

        Limiter(String title) {
            this.title = title;
        }
    }

    /** Returns empty if the limits of the GPU are unknown, or if the kernel cannot have run within them. */
    public static Optional<Occupancy> computeOccupancy(LaunchConfig config, Gpu gpu) {
        Multiprocessor sm = gpu.multiprocessor();
        long warpsPerBlock = Math.ceilDiv(config.block().getVolume(), Multiprocessor.WARP_SIZE);
        if (sm.computeMajor() < MIN_COMPUTE_MAJOR
                || warpsPerBlock <= 0
                || config.registers() <= 0
                || gpu.multiprocessors() <= 0) {
            return Optional.empty();
        }
        Map<Limiter, Long> limits = new EnumMap<>(Limiter.class);
        limits.put(Limiter.WARPS, sm.maxWarps() / warpsPerBlock);
        limits.put(Limiter.BLOCKS, (long) getMaxBlocks(sm));
        limits.put(Limiter.REGISTERS, countWarpsByRegisters(config, sm) / warpsPerBlock);
        limits.put(Limiter.SHARED_MEMORY, countBlocksByShared(config, sm, sm.sharedBytes()));
        // The driver picks a carveout that is just large enough, so it is a limiter only if it alone is one.
        long byCarveout = countBlocksByShared(config, sm, config.sharedCarveout());
        if (config.sharedCarveout() > 0 && byCarveout > 0 && byCarveout < Collections.min(limits.values())) {
            limits.put(Limiter.SHARED_MEMORY, byCarveout);
        }
        long blockCount = Collections.min(limits.values());
        limits.values().removeIf(limit -> limit > blockCount);
        return blockCount <= 0
                ? Optional.empty()
                : Optional.of(new Occupancy(
                        (int) blockCount,
                        (double) (blockCount * warpsPerBlock) / sm.maxWarps(),
                        limits.containsKey(Limiter.WARPS) ? List.of(Limiter.WARPS) : List.copyOf(limits.keySet()),
                        (double) config.grid().getVolume() / (blockCount * gpu.multiprocessors())));
    }

    /** Some exports have 0 for this limit. Returns 0 for a compute capability whose limit is not known here either. */
    private static int getMaxBlocks(Multiprocessor sm) {
        return sm.maxBlocks() > 0
                ? sm.maxBlocks()
                : switch (sm.formatComputeCapability()) {
                    case "6.0", "6.1", "6.2", "7.0", "7.2", "8.0", "9.0", "10.0" -> 32;
                    case "7.5", "8.6", "8.7" -> 16;
                    case "8.9" -> 24;
                    default -> 0;
                };
    }

    /** Each warp scheduler has its own share of the registers. */
    private static long countWarpsByRegisters(LaunchConfig config, Multiprocessor sm) {
        int schedulerCount = sm.computeMajor() == 6 && sm.computeMinor() == 0 ? 2 : 4;
        long registersPerWarp = roundUp((long) config.registers() * Multiprocessor.WARP_SIZE, REGISTER_GRANULARITY);
        return sm.registerCount() / schedulerCount / registersPerWarp * schedulerCount;
    }

    private static long countBlocksByShared(LaunchConfig config, Multiprocessor sm, int availableBytes) {
        long blockBytes = sm.computeMajor() >= 8
                ? roundUp(config.getSharedBytes() + RESERVED_SHARED_BYTES, 128)
                : roundUp(config.getSharedBytes(), 256);
        return blockBytes <= 0 ? Long.MAX_VALUE : availableBytes / blockBytes;
    }

    private static long roundUp(long value, int granularity) {
        return Math.ceilDiv(value, granularity) * granularity;
    }

    public String formatLimiters() {
        return limiters.stream().map(limiter -> limiter.title).collect(Collectors.joining(" and "));
    }

    public String formatPercent() {
        return Units.formatFixed(100 * fraction, 0) + "%";
    }

    /** Returns text such as {@code 50%, limited by registers}. */
    public String formatSummary() {
        return formatPercent() + (fraction < 1 ? ", limited by " + formatLimiters() : "");
    }
}

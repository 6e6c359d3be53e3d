package sightline.report.cuda;

import sightline.util.Units;

/** Computes the throughput of a transfer, equal to nsys where nsys is accurate. */
final class Throughput {
    private static final long NS_PER_SECOND = 1_000_000_000;
    private static final long NS_PER_MILLISECOND = 1_000_000;

    private Throughput() {}

    /**
     * nsys multiplies the size by the integer number of transfers per second. Up to 1 ms that is within 0.1%, and is
     * reproduced. Above, its error grows until a transfer of more than 1 s has a throughput of 0.
     */
    static double computeMegabytesPerSecond(long bytes, long durationNs) {
        double transfersPerSecond = durationNs <= NS_PER_MILLISECOND
                ? (double) Math.floorDiv(NS_PER_SECOND, durationNs)
                : (double) NS_PER_SECOND / durationNs;
        return bytes * transfersPerSecond / Units.BYTES_PER_MEGABYTE;
    }
}

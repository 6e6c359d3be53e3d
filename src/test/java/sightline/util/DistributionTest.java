package sightline.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DistributionTest {
    private final Random random = new Random(1);

    @Test
    void mergedStatisticsEqualThoseOfSortedList() {
        for (int round = 0; round < 2000; round++) {
            long bound = 1L << (1 + random.nextInt(40));
            LongArrayList values = new LongArrayList();
            Distribution[] parts = {new Distribution(), new Distribution()};
            for (int count = 1 + random.nextInt(round % 50 == 0 ? 40_000 : 12); count > 0; count--) {
                long value = random.nextLong(bound);
                int repeats = random.nextInt(10) == 0 ? 1 + random.nextInt(5) : 1;
                parts[random.nextInt(2)].addValues(value, repeats);
                values.addAll(Collections.nCopies(repeats, value));
            }
            parts[0].merge(parts[1]);
            assertStatistics(parts[0], values.longStream().sorted().toArray());
        }
    }

    private static void assertStatistics(Distribution actual, long[] sorted) {
        Distribution.Summary summary = actual.computeSummary();
        double mean = Arrays.stream(sorted).average().orElseThrow();
        double squares = Arrays.stream(sorted)
                .mapToDouble(value -> (value - mean) * (value - mean))
                .sum();
        double deviation = Math.sqrt(squares / Math.max(1, sorted.length - 1));
        assertThat(summary.median()).isEqualTo((sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2.0);
        assertThat(summary.standardDeviation()).isCloseTo(deviation, within(1e-9 * deviation + 1e-9));
        assertThat(List.of(summary.min(), summary.max(), actual.getTotal(), actual.getCount()))
                .containsExactly(
                        sorted[0],
                        sorted[sorted.length - 1],
                        Arrays.stream(sorted).sum(),
                        (long) sorted.length);
    }
}

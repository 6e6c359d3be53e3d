package sightline.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sightline.analysis.interval.IntervalCursor;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.interval.RangeMaximum;
import sightline.analysis.time.TimeBreakdown;
import sightline.storage.column.LongColumn;

/** Compares each search and set operation with a brute-force loop. */
class FastPathsTest {
    private final Random random = new Random(7);

    @Test
    void binarySearchFindsFirstMatch() {
        for (int size = 0; size < 70; size++) {
            long[] sorted = random.longs(size, 0, 40).sorted().toArray();
            for (long value = -1; value <= 40; value++) {
                long target = value;
                int from = random.nextInt(size + 1);
                int expected = IntStream.range(from, size)
                        .filter(i -> sorted[i] >= target)
                        .findFirst()
                        .orElse(size);
                assertThat(List.of(
                                LongColumn.fromValues(sorted).findFirstAtLeast(from, size, value),
                                LongColumn.fromValues(sorted).findFirstAtLeastNear(from, size, value),
                                BinarySearch.findFirst(from, size, i -> sorted[i] >= target),
                                BinarySearch.findFirstNear(from, size, i -> sorted[i] >= target)))
                        .containsOnly(expected);
            }
        }
    }

    @Test
    void rangeMaximumEqualsLinearScan() {
        long[] values = random.longs(5000).toArray();
        RangeMaximum maximum = new RangeMaximum(values.length, index -> values[index]);
        for (int round = 0; round < 2000; round++) {
            int from = random.nextInt(values.length);
            int to = random.nextInt(from + 1, Math.min(values.length, from + (1 << random.nextInt(13))) + 1);
            assertThat(maximum.getMaximum(from, to))
                    .isEqualTo(Arrays.stream(values, from, to).max().orElseThrow());
        }
    }

    @Test
    void intervalSetMatchesBitSetModel() {
        for (int round = 0; round < 300; round++) {
            BitSet a = new BitSet();
            BitSet b = new BitSet();
            IntervalSet first = createRandomSet(a);
            IntervalSet second = createRandomSet(b);
            assertSameInstants(first.union(second), time -> a.get(time) || b.get(time));
            assertSameInstants(first.intersect(second), time -> a.get(time) && b.get(time));
            assertSameInstants(first.subtract(second), time -> a.get(time) && !b.get(time));
            assertThat(first.getOverlapNs(20, 70)).isEqualTo(a.get(20, 70).cardinality());
            TimeBreakdown breakdown = new TimeBreakdown(IntervalSet.fromRange(10, 90), first, second);
            assertThat(List.of(breakdown.getDurationNs(0), breakdown.getDurationNs(1), breakdown.getRemainingNs()))
                    .containsExactly(
                            IntStream.range(10, 90).filter(a::get).count(),
                            IntStream.range(10, 90)
                                    .filter(time -> !a.get(time) && b.get(time))
                                    .count(),
                            IntStream.range(10, 90)
                                    .filter(time -> !a.get(time) && !b.get(time))
                                    .count());
            IntervalCursor cursor = new IntervalCursor(first);
            random.ints(10, 0, 90)
                    .forEach(start -> assertThat(cursor.getOverlapNs(start, start + 15))
                            .isEqualTo(a.get(start, start + 15).cardinality()));
        }
    }

    private IntervalSet createRandomSet(BitSet instants) {
        IntervalSet.Builder set = new IntervalSet.Builder();
        for (int count = random.nextInt(9); count > 0; count--) {
            int start = random.nextInt(80);
            int end = start + random.nextInt(20);
            set.addInterval(start, end);
            instants.set(start, end);
        }
        return set.build();
    }

    private static void assertSameInstants(IntervalSet set, IntPredicate expected) {
        assertThat(IntStream.range(0, 100).filter(set::contains).toArray())
                .isEqualTo(IntStream.range(0, 100).filter(expected).toArray());
        assertThat(set.getLengthNs())
                .isEqualTo(IntStream.range(0, 100).filter(expected).count());
    }
}

package sightline.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sightline.model.CallStack;
import sightline.model.CudaCall;
import sightline.model.EventDescriptor;
import sightline.model.GpuOp;
import sightline.model.PageFault;
import sightline.storage.cache.IndexCache;
import sightline.storage.codec.RecordPool;
import sightline.storage.column.LongColumn;
import sightline.storage.column.PairSorter;
import sightline.testing.Traces;
import sightline.util.FileStamp;

/** Compares columns, sorting and encoding with plain arrays and collections. */
class ColumnsTest {
    private final Random random = new Random(5);

    private record Sample(
            List<EventDescriptor> descriptors,
            Map<Long, Optional<String>> texts,
            OptionalInt rank,
            LongColumn column) {}

    @Test
    void columnReturnsItsValuesAtEveryWidthAndSize() {
        for (int round = 0; round < 200; round++) {
            int shift = random.nextInt(Long.SIZE);
            long base = round % 2 == 0 ? 0 : random.nextLong();
            long[] values = random.longs(round < 6 ? 4094 + round : random.nextInt(10_000))
                    .map(value -> base + (value >> shift))
                    .toArray();
            LongColumn column = LongColumn.fromValues(values);
            int from = random.nextInt(values.length + 1);
            long[] copied = new long[values.length - from];
            column.copyValues(from, copied.length, copied, 0);

            assertThat(IntStream.range(0, column.size()).mapToLong(column::get).toArray())
                    .isEqualTo(values);
            assertThat(copied).isEqualTo(Arrays.copyOfRange(values, from, values.length));
            assertThatThrownBy(() -> column.get(values.length)).isInstanceOf(IndexOutOfBoundsException.class);
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "1, 1", "32768, 1", "100000, 3", "100000, 100000"})
    void pairsAreSortedByKeyAndValue(int count, int sequenceCount) {
        List<List<Long>> expected = new ArrayList<>();
        PairSorter sorter = new PairSorter();
        long key = 0;
        for (int index = 0; index < count; index++) {
            key = index % Math.ceilDiv(count, sequenceCount) == 0
                    ? random.nextLong(-1000, 1000)
                    : key + random.nextInt(2);
            long value = random.nextLong(-5, 5);
            sorter.addPair(key, value);
            expected.add(List.of(key, value));
        }
        expected.sort(Comparator.<List<Long>, Long>comparing(List::getFirst).thenComparing(List::getLast));
        List<List<Long>> actual = new ArrayList<>();
        sorter.forEachSorted((sortedKey, value) -> actual.add(List.of(sortedKey, value)));

        assertThat(actual).isEqualTo(expected);
    }

    @Test
    void poolGivesEqualRecordsOneIdAndReturnsThem() {
        List<EventDescriptor> descriptors = random.ints(60_000, 0, 30_000)
                .<EventDescriptor>mapToObj(number -> number % 2 == 0
                        ? new CudaCall("call " + number / 4, -number)
                        : new CallStack(
                                List.of(new CallStack.Frame("f" + number, ""), new CallStack.Frame("main", "größe"))))
                .toList();
        RecordPool.Builder pool = new RecordPool.Builder();
        long[] ids = descriptors.stream()
                .mapToLong(descriptor -> pool.internRecord(EventDescriptor.class, descriptor))
                .toArray();

        assertThat(pool.build().createList(EventDescriptor.class, LongColumn.fromValues(ids)))
                .isEqualTo(descriptors);
        assertThat(Arrays.stream(ids).distinct().count())
                .isEqualTo(Set.copyOf(descriptors).size());
    }

    @Test
    void storedPartIsReadBackByAnotherInstance(@TempDir Path directory) throws IOException {
        FileStamp trace = FileStamp.readStamp(Traces.CUDA_MIX);
        long[] values = random.longs(50_000).toArray();
        Sample sample = new Sample(
                List.of(new GpuOp.Kernel("k", null), new PageFault(true)),
                Map.of(-1L, Optional.of("\n"), Long.MAX_VALUE, Optional.empty()),
                OptionalInt.of(3),
                LongColumn.fromValues(values));
        try (IndexCache cache = new IndexCache(directory, IndexCache.DEFAULT_MAX_BYTES)) {
            cache.openEntry(trace).storePart("sample", Sample.class, sample);
        }
        try (IndexCache cache = new IndexCache(directory, IndexCache.DEFAULT_MAX_BYTES)) {
            Sample stored =
                    cache.openEntry(trace).findPart("sample", Sample.class).orElseThrow();

            assertThat(stored).isEqualTo(new Sample(sample.descriptors, sample.texts, sample.rank, stored.column));
            assertThat(IntStream.range(0, values.length)
                            .mapToLong(stored.column::get)
                            .toArray())
                    .isEqualTo(values);
        }
    }
}

package sightline.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sightline.util.BadInputException;
import sightline.util.Progress;

class RowSelectionTest {
    private static final List<Column> COLUMNS = List.of(Column.createName("Name"), Column.createDuration("Time (ns)"));

    private static List<Row> sortRows(Table table, String filter, String column, boolean descending) {
        return new RowSelection(
                        RowFilter.parseFilters(filter), Optional.of(new SortOrder(column, Optional.of(descending))))
                .selectRows(table, new Progress())
                .rows();
    }

    @Test
    void sortIsStableWithEmptyCellsLast() {
        Random random = new Random(4);
        List<Row> rows = IntStream.range(0, 5000)
                .mapToObj(index ->
                        Row.fromCells("row " + index, random.nextInt(9) == 0 ? null : random.nextLong(-20, 20)))
                .toList();
        for (boolean descending : List.of(false, true)) {
            Comparator<Long> order = descending ? Comparator.reverseOrder() : Comparator.naturalOrder();
            assertThat(sortRows(new Table(COLUMNS, rows), "", "Time (ns)", descending))
                    .isEqualTo(rows.stream()
                            .sorted(Comparator.comparing(row -> (Long) row.getCell(1), Comparator.nullsLast(order)))
                            .toList());
        }
    }

    @Test
    void lazyTableIsReadOncePerPassAndStaysLazy() {
        AtomicInteger reads = new AtomicInteger();
        Table table = new Table(COLUMNS, Table.createLazyRows(200_000, index -> {
            reads.incrementAndGet();
            return Row.fromCells(index % 2 == 0 ? "Even" : "Odd", (long) index);
        }));

        List<Row> rows = sortRows(table, "even", "Time (ns)", true);

        assertThat(rows.size()).isEqualTo(100_000);
        assertThat(rows.getFirst()).isEqualTo(Row.fromCells("Even", 199_998L));
        // The filter reads all rows, the sort the matches, and the assertion above one row.
        assertThat(reads).hasValue(200_000 + 100_000 + 1);
    }

    @Test
    void numbersInNamesSortByValue() {
        assertThat(Stream.of("rank 10", "Rank 2", "rank", "a.c:100", "a.c:24 (x)")
                        .sorted(NaturalOrder::compare))
                .containsExactly("a.c:24 (x)", "a.c:100", "rank", "Rank 2", "rank 10");
    }

    private static final Table KERNELS = new Table(
                    List.of(
                            Column.createName("Kernel Name"),
                            Column.createDuration("Change (ns)"),
                            Column.createPercent("Change (%)"),
                            Column.createDuration("Total Time (ns)"),
                            Column.createId("Strm"),
                            Column.createMegabytes("Size (MB)")),
                    List.of(
                            Row.fromCells("pack_halo", -5L, -50.0, 2_000_000L, 14, 0.5),
                            Row.fromCells("Halo x", 7L, 10.0, 1_000_000L, 7, 2.0),
                            Row.fromCells("axpy<float>", 0L, 0.0, 999L, null, null)))
            .withName("kernels", "");

    private static List<String> selectNames(List<RowFilter> filters) {
        return new RowSelection(filters, Optional.empty())
                .selectRows(KERNELS, new Progress()).rows().stream()
                        .map(row -> row.getText(0))
                        .toList();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "total_time>1ms; pack_halo",
                "Total Time >= 1 ms; pack_halo,Halo x",
                "TOTALTIME<1us; axpy<float>",
                "total_time_ns=999; axpy<float>",
                "change_ns<0; pack_halo",
                "change_percent>=10%; Halo x",
                "change_ns=-0; axpy<float>",
                "stream=14; pack_halo",
                "stream!=14; Halo x",
                "stream=7|14; pack_halo,Halo x",
                "stream=; axpy<float>",
                "name~HALO; pack_halo,Halo x",
                "name!~halo; axpy<float>",
                "name=axpy<float>; axpy<float>",
                "kernel_name=Halo x; Halo x",
                "size>600kB; Halo x"
            })
    void filterComparesByTheTypeOfItsColumn(String filter, String expectedNames) {
        assertThat(String.join(",", selectNames(List.of(ColumnFilter.parseFilter(filter)))))
                .isEqualTo(expectedNames);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "halo total_time > 1ms; pack_halo",
                "14; pack_halo",
                "name=\"Halo x\"; Halo x",
                "\"y<f\"; axpy<float>",
                "stream= change_ns=0; axpy<float>"
            })
    void filterFieldHasWordsAndComparisons(String text, String expectedNames) {
        assertThat(String.join(",", selectNames(RowFilter.parseFilters(text)))).isEqualTo(expectedNames);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "time>1ms; kernel_name, change_ns, change_percent, total_time, strm, size",
                "change>0; change_ns or change_percent",
                "total_time>5; ns, us, ms, s",
                "total_time>5kB; ns, us, ms, s",
                "size>1; kB, MB, GB",
                "stream=x; not a number",
                "stream~1; has numbers",
                "name>a; has text",
                "halo; duration>1ms"
            })
    void badFilterNamesWhatWouldDo(String filter, String expectedHint) {
        assertThatThrownBy(() -> selectNames(List.of(ColumnFilter.parseFilter(filter))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(expectedHint);
    }
}

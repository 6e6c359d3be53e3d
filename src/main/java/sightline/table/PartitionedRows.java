package sightline.table;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;
import sightline.storage.column.PairSorter;
import sightline.util.BadInputException;
import sightline.util.Lazy;
import sightline.util.Parallel;
import sightline.util.Progress;
import sightline.util.Units;

/**
 * The rows of a long table, as partitions that can be scanned in parallel. They are sorted only when one is requested
 * by its position, so a filter or a query never pays for the order of all rows. Thread-safe.
 */
public final class PartitionedRows extends AbstractList<Row> {
    private final int columnCount;
    private final List<Supplier<RowReader>> partitions;
    private final long rowCount;
    private final Progress progress;
    /** An id has the partition in the high 32 bits, and the index in the low. */
    private final Lazy<LongColumn> orderedIds = new Lazy<>(this::sortIds);

    /** {@code progress} can cancel the sorting. */
    public PartitionedRows(int columnCount, List<Supplier<RowReader>> partitions, Progress progress) {
        this.columnCount = columnCount;
        this.partitions = partitions;
        this.progress = progress;
        rowCount = partitions.stream()
                .mapToLong(partition -> partition.get().size())
                .sum();
    }

    /** Returns the rows of {@code table} itself if they are partitioned, and otherwise one partition. */
    public static PartitionedRows fromTable(Table table, Progress progress) {
        return new PartitionedRows(
                table.columns().size(),
                table.rows() instanceof PartitionedRows rows
                        ? rows.partitions
                        : List.of(() -> RowReader.fromRows(table.rows(), _ -> 0)),
                progress);
    }

    /** Each call of a supplier opens another reader. */
    public List<Supplier<RowReader>> getPartitions() {
        return partitions;
    }

    /** {@code filterFactory} returns the test for the indexes of one reader. */
    public PartitionedRows filterRows(Function<RowReader, IntPredicate> filterFactory) {
        return new PartitionedRows(
                columnCount,
                Parallel.mapTasks(partitions, partition -> {
                    RowReader reader = partition.get();
                    IntPredicate filter = filterFactory.apply(reader);
                    LongColumnBuilder matches = new LongColumnBuilder();
                    for (int index = 0, size = reader.size(); index < size; index++) {
                        progress.checkCanceled();
                        if (filter.test(index)) {
                            matches.add(index);
                        }
                    }
                    LongColumn indexes = matches.build();
                    return () -> partition.get().selectRows(indexes);
                }),
                progress);
    }

    private LongColumn sortIds() {
        PairSorter idsByKey = new PairSorter();
        for (int partition = 0; partition < partitions.size(); partition++) {
            RowReader reader = partitions.get(partition).get();
            for (int index = 0, size = reader.size(); index < size; index++) {
                progress.checkCanceled();
                idsByKey.addPair(reader.getOrderKey(index), (long) partition << Integer.SIZE | index);
            }
        }
        return idsByKey.buildSortedValues();
    }

    /** Returns the cells of a column by position. The function is for one thread. */
    IntFunction<@Nullable Object> openColumn(int column) {
        LongColumn ids = orderedIds.get();
        RowReader[] readers = partitions.stream().map(Supplier::get).toArray(RowReader[]::new);
        return position -> readers[(int) (ids.get(position) >> Integer.SIZE)].getCell(ids.getInt(position), column);
    }

    @Override
    public Row get(int position) {
        long id = orderedIds.get().get(position);
        RowReader reader = partitions.get((int) (id >> Integer.SIZE)).get();
        @Nullable Object[] cells = new Object[columnCount];
        Arrays.setAll(cells, column -> reader.getCell((int) id, column));
        return new Row(Arrays.asList(cells), reader.getKeys((int) id));
    }

    @Override
    public boolean isEmpty() {
        return rowCount == 0;
    }

    @Override
    public int size() {
        if (rowCount > Integer.MAX_VALUE) {
            throw new BadInputException(
                    Units.formatCount(rowCount, "row") + " are too many to list: use a filter or a scope.");
        }
        return (int) rowCount;
    }
}

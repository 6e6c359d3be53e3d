package sightline.importer.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import sightline.importer.sqlite.Database;
import sightline.importer.sqlite.SourceTable;
import sightline.importer.sqlite.StringTable;
import sightline.model.ColumnGroup;
import sightline.model.EventKind;
import sightline.util.Parallel;
import sightline.util.Progress;

/** Builds table parts from one file: splits its tables by row id, and scans them in parallel, one connection per thread. */
final class TableIndexer {
    private static final long MIN_SCAN_ROWS = 65_536;
    private static final long MAX_SCAN_ROWS = 524_288;

    private final Supplier<Database> connectionFactory;
    private final SchemaAdapter adapter;
    private final Progress progress;
    private final GpuClockOffsets gpuOffsets;
    private final List<Consumer<ReadConnection>> tasks = new ArrayList<>();
    private final Queue<ReadConnection> idleConnections = new ConcurrentLinkedQueue<>();

    private record ReadConnection(Database database, StringTable strings) {}

    TableIndexer(Supplier<Database> connectionFactory, SchemaAdapter adapter, Progress progress) {
        this.connectionFactory = connectionFactory;
        this.adapter = adapter;
        this.progress = progress;
        gpuOffsets = new GpuClockOffsets(connectionFactory, adapter);
    }

    /** Schedules the scans of {@code tables}. The thread that finishes the last one merges them, and calls {@code consumer}. */
    void addPart(EventKind tableKind, List<TableMapping> tables, Consumer<TablePart> consumer) {
        TablePartBuilder part = new TablePartBuilder(
                tableKind,
                tables.stream()
                        .flatMap(table -> table.getFields().stream())
                        .distinct()
                        .toList(),
                adapter.getTimestampBounds());
        TimestampRepair repair =
                new TimestampRepair(adapter.getTimestampBounds(), gpuOffsets, part.getAnomalies(ColumnGroup.TIMES));
        List<TableScanner> scans = tables.stream()
                .flatMap(table ->
                        splitRows(table.getSource()).map(range -> new TableScanner(table, range, part, repair)))
                .toList();
        AtomicInteger unfinishedCount = new AtomicInteger(scans.size());
        scans.forEach(scan -> tasks.add(reader -> {
            scan.scanRows(reader.database(), reader.strings(), progress);
            if (unfinishedCount.decrementAndGet() == 0) {
                consumer.accept(
                        part.mergeRuns(scans.stream().flatMap(finished -> finished.getRuns().stream()), progress));
                scans.forEach(finished -> finished.getRuns().clear());
            }
        }));
    }

    private static Stream<TableScanner.RowRange> splitRows(SourceTable table) {
        long rowCount = table.count().rowCount();
        long rowsPerScan =
                Math.clamp(rowCount / Runtime.getRuntime().availableProcessors(), MIN_SCAN_ROWS, MAX_SCAN_ROWS);
        return table.rowIds()
                .filter(ids -> ids.getCount() == rowCount)
                .map(ids -> LongStream.iterate(ids.first(), first -> first <= ids.last(), first -> first + rowsPerScan)
                        .mapToObj(first -> new TableScanner.RowRange(
                                "rowid BETWEEN " + first + " AND " + (first + rowsPerScan - 1),
                                Math.min(rowsPerScan, ids.last() + 1 - first))))
                .orElseGet(() -> Stream.of(new TableScanner.RowRange("1", rowCount)));
    }

    void runScans() {
        try {
            Parallel.runTasks(tasks, task -> {
                ReadConnection reader = Objects.requireNonNullElseGet(idleConnections.poll(), this::openConnection);
                try {
                    task.accept(reader);
                } finally {
                    idleConnections.add(reader);
                }
            });
        } finally {
            idleConnections.forEach(reader -> reader.database().close());
        }
    }

    private ReadConnection openConnection() {
        Database database = connectionFactory.get();
        return new ReadConnection(database, adapter.openStringTable(database));
    }
}

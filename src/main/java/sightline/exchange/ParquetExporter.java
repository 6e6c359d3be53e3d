package sightline.exchange;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sightline.export.AtomicDirectoryWriter;
import sightline.query.QueryRunner;
import sightline.query.SqlSession;
import sightline.report.events.EventField;
import sightline.table.PartitionedRows;
import sightline.table.RowReader;
import sightline.table.Table;
import sightline.util.Progress;

/** Writes {@code event_trace} as a directory with one Hive partition for each rank. */
final class ParquetExporter {
    private static final String FILE_NAME = "events.parquet";
    private static final Pattern OWN_PATHS = Pattern.compile("(rank=-?\\d+([/\\\\]events\\.parquet)?)?");

    /** pandas cannot read a partition whose value is NULL. */
    private static final int NO_RANK = -1;

    private ParquetExporter() {}

    static void writeDirectory(Table events, Path directory, Progress progress) throws IOException {
        Map<Integer, List<Supplier<RowReader>>> partitionsByRank =
                PartitionedRows.fromTable(events, progress).getPartitions().stream()
                        .collect(Collectors.groupingBy(
                                partition ->
                                        partition.get().getCell(0, EventField.RANK.ordinal()) instanceof Integer rank
                                                ? rank
                                                : NO_RANK,
                                TreeMap::new,
                                Collectors.toList()));
        if (partitionsByRank.isEmpty()) {
            partitionsByRank.put(NO_RANK, List.of());
        }
        AtomicDirectoryWriter.writeDirectory(
                directory, path -> OWN_PATHS.matcher(path.toString()).matches(), temporary -> {
                    progress.beginStage("Writing Parquet", partitionsByRank.size());
                    try (SqlSession session = new SqlSession(Optional.of(temporary), progress)) {
                        for (Map.Entry<Integer, List<Supplier<RowReader>>> rank : partitionsByRank.entrySet()) {
                            Path file = Files.createDirectory(temporary.resolve("rank=" + rank.getKey()))
                                    .resolve(FILE_NAME);
                            session.defineTable(
                                    QueryRunner.EVENTS_TABLE,
                                    events.withRows(
                                            new PartitionedRows(events.columns().size(), rank.getValue(), progress)));
                            session.executeUpdate("COPY (SELECT * EXCLUDE (rank) FROM events) TO "
                                    + SqlSession.quoteText(file.toString())
                                    + " (FORMAT parquet, PRESERVE_ORDER false)");
                            progress.addProgress(1);
                        }
                    }
                });
    }
}

package sightline.report.info;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.analysis.diagnostics.MissingDataDiagnostics;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.pass.AnalysisPass;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.Scope;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.EventKind;
import sightline.model.Gpu;
import sightline.model.ProfilerMessage;
import sightline.model.RankList;
import sightline.model.Recording;
import sightline.model.RecordingInfo;
import sightline.model.Run;
import sightline.model.SchemaCoverage;
import sightline.table.Column;
import sightline.table.Row;
import sightline.table.Table;
import sightline.util.Progress;
import sightline.util.Units;

/** Builds the tables of {@code sightline info}. Only {@link #buildAnomalyTable} reads events. */
public final class RunInfoTables {
    private static final int MAX_LISTED_NAMES = 4;

    private RunInfoTables() {}

    /** In each table the first column names a row, and the others describe it. */
    public static List<Table> buildTables(Run run, boolean showArguments) {
        return List.of(
                buildMetadataTable(run, showArguments),
                buildPlacementTable(run),
                buildEventCountTable(run),
                buildMissingDataTable(run),
                buildWarningTable(run));
    }

    public static Table buildMetadataTable(Run run, boolean showArguments) {
        List<RecordingInfo> infos =
                run.recordings().stream().map(Recording::info).toList();
        List<Row> rows = new ArrayList<>();
        BiConsumer<String, Stream<String>> addItem = (name, values) -> {
            List<String> distinct =
                    values.filter(value -> !value.isEmpty()).distinct().toList();
            if (!distinct.isEmpty()) {
                rows.add(Row.fromCells(name, formatList(distinct)));
            }
        };
        addItem.accept("Files", infos.stream().map(RecordingInfo::getFileName));
        addItem.accept(
                "Command",
                infos.stream()
                        .map(info -> showArguments
                                ? info.session().formatCommandLine()
                                : info.session().program()));
        addItem.accept(
                "Arguments",
                Stream.of(showArguments || !hasArguments(run) ? "" : "hidden, since they can hold secrets"));
        addItem.accept(
                "Recorded",
                infos.stream()
                        .map(info -> info.session().startNs())
                        .filter(start -> start > 0)
                        .sorted()
                        .limit(1)
                        .map(start -> Instant.ofEpochSecond(TimeUnit.NANOSECONDS.toSeconds(start))
                                .toString()));
        addItem.accept("Duration", run.findRecordingDurationNs().stream().mapToObj(Units::formatDuration));
        addItem.accept("Ranks", Stream.of(formatRanks(run)));
        addItem.accept("Hosts", infos.stream().map(info -> info.machine().host()));
        addItem.accept("GPUs", formatGpus(infos));
        addItem.accept("Driver", infos.stream().map(info -> info.machine().driver()));
        addItem.accept("CUDA", infos.stream().map(info -> info.machine().cuda()));
        addItem.accept(
                "Exported by",
                infos.stream()
                        .map(info -> info.session().tool())
                        .map(tool -> tool.equals("nsys") ? "nsys 2021.3 or older" : tool));
        return new Table(
                        "info",
                        "Run",
                        List.of(Column.createName("Item"), Column.createText("Value")),
                        rows,
                        run.diagnostics())
                .withDiagnostics(run.getCoverageDiagnostics());
    }

    public static boolean hasArguments(Run run) {
        return run.recordings().stream()
                .anyMatch(recording -> !recording.info().session().arguments().isEmpty());
    }

    private static String formatRanks(Run run) {
        List<Integer> ranks = run.getRanks();
        int size = run.findWorldSize().orElse(ranks.size());
        return ranks.isEmpty()
                ? ""
                : RankList.formatRanks(ranks) + " (" + ranks.size() + (size > ranks.size() ? " of " + size : "") + ")";
    }

    private static Stream<String> formatGpus(List<RecordingInfo> infos) {
        Map<String, Set<String>> identities = new LinkedHashMap<>();
        infos.stream()
                .flatMap(info -> info.machine().gpus().stream())
                .forEach(gpu -> identities
                        .computeIfAbsent(
                                gpu.name()
                                        + (gpu.multiprocessor()
                                                        .formatComputeCapability()
                                                        .isEmpty()
                                                ? ""
                                                : " (compute capability "
                                                        + gpu.multiprocessor().formatComputeCapability() + ")"),
                                _ -> new HashSet<>())
                        .add(gpu.identity()));
        return identities.entrySet().stream().map(model -> model.getValue().size() + " × " + model.getKey());
    }

    private static String formatList(List<String> values) {
        int omittedCount = values.size() - MAX_LISTED_NAMES;
        return values.stream().limit(MAX_LISTED_NAMES).collect(Collectors.joining(", "))
                + (omittedCount > 0 ? " and " + Units.formatCount(omittedCount) + " more" : "");
    }

    /** Lists the ranks by their host and the GPUs on which they have a CUDA context. */
    public static Table buildPlacementTable(Run run) {
        GroupMap<List<String>, List<Integer>> ranksByLocation = new GroupMap<>(ArrayList::new);
        for (Recording recording : run.recordings()) {
            RecordingInfo info = recording.info();
            Map<Long, List<Integer>> devices = info.cudaResources().devicesByPid();
            recording.ranks().getAllRanks().forEach(rank -> {
                String gpus = devices.entrySet().stream()
                        .filter(entry ->
                                recording.ranks().findRank(entry.getKey()).equals(OptionalInt.of(rank)))
                        .flatMap(entry -> entry.getValue().stream().map(device -> info.getGpu(entry.getKey(), device)))
                        .sorted(Comparator.comparingInt(Gpu::index))
                        .map(gpu -> "GPU " + gpu.index()
                                + (gpu.busLocation().isEmpty() ? "" : " (" + gpu.busLocation() + ")"))
                        .distinct()
                        .collect(Collectors.joining(", "));
                ranksByLocation
                        .getOrCreate(List.of(info.machine().host(), gpus))
                        .add(rank);
            });
        }
        List<Row> rows = ranksByLocation.asMap().entrySet().stream()
                .sorted(Comparator.comparing(entry -> Collections.min(entry.getValue())))
                .map(entry -> Row.fromCells(
                        RankList.formatRanks(entry.getValue()),
                        entry.getKey().getFirst(),
                        entry.getKey().getLast()))
                .toList();
        return new Table(
                "info_ranks",
                "Ranks by host and GPU",
                List.of(Column.createName("Ranks"), Column.createText("Host"), Column.createText("GPU")),
                rows,
                List.of());
    }

    public static Table buildEventCountTable(Run run) {
        List<Row> rows = Arrays.stream(EventKind.values())
                .filter(run::hasData)
                .map(content -> Row.fromCells(content.getPluralName(), run.getRowCount(Set.of(content))))
                .toList();
        Table table = new Table(
                "info_events",
                "Events",
                List.of(Column.createName("Kind"), Column.createCount("Records")),
                rows,
                List.of());
        List<Diagnostic> metadataRun = diagnoseUnreadTables(run);
        return table.withDiagnostics(metadataRun)
                .withDiagnosticIf(rows.isEmpty() && metadataRun.isEmpty(), DiagnosticCode.RUN_EMPTY.create());
    }

    private static List<Diagnostic> diagnoseUnreadTables(Run run) {
        String otherTables = run.recordings().stream()
                .flatMap(recording -> recording.info().coverage().otherUnreadTables().stream())
                .distinct()
                .collect(Collectors.joining(", "));
        return Stream.concat(
                        run.getSchemaGaps().stream().map(SchemaCoverage.Gap::diagnostic),
                        otherTables.isEmpty()
                                ? Stream.empty()
                                : Stream.of(DiagnosticCode.OTHER_TABLES_NOT_READ.create(otherTables)))
                .toList();
    }

    public static Table buildMissingDataTable(Run run) {
        List<Row> rows = MissingDataDiagnostics.diagnoseRun(run).stream()
                .sorted(Comparator.comparing(gap -> !gap.unexpected()))
                .filter(gap -> gap.unexpected() || !Set.of(Api.OPENMP, Api.OS).contains(gap.api()))
                .map(gap -> Row.fromCells(gap.api().getTitle(), gap.formatMessage()))
                .toList();
        return new Table(
                "info_missing",
                "Missing",
                List.of(Column.createName("API"), Column.createText("Explanation")),
                rows,
                List.of());
    }

    public static Table buildWarningTable(Run run) {
        Map<String, Set<Integer>> ranksByText = new LinkedHashMap<>();
        for (Recording recording : run.recordings()) {
            MissingDataDiagnostics.getRelevantMessages(recording)
                    .filter(ProfilerMessage::isProblem)
                    .forEach(warning -> {
                        Set<Integer> ranks = ranksByText.computeIfAbsent(
                                warning.text().strip().replaceAll("\\s+", " "), _ -> new TreeSet<>());
                        recording.ranks().findRank(warning.pid()).ifPresent(ranks::add);
                    });
        }
        List<Row> rows = ranksByText.entrySet().stream()
                .map(warning -> Row.fromCells(
                        warning.getValue().isEmpty() ? "Run" : "Rank " + RankList.formatRanks(warning.getValue()),
                        warning.getKey()))
                .toList();
        return new Table(
                "info_warnings",
                "Warnings from the profiler",
                List.of(Column.createName("About"), Column.createText("Warning")),
                rows,
                List.of());
    }

    /** Reads all events of the run. */
    public static Table buildAnomalyTable(Run run, Progress progress) {
        AnalysisPass pass = AnalysisPass.preparePass(new AnalysisCache(run), Scope.ALL, Set.of(), progress);
        pass.addConsumer(EventKind.ALL, _ -> {});
        pass.execute();
        List<Row> rows = pass.getAnomalies().stream()
                .map(count -> Row.fromCells(
                        count.getRecordName(),
                        count.recordCount(),
                        count.toDiagnostic().formatMessage()))
                .toList();
        return new Table(
                "info_oddities",
                "Invalid or corrected records",
                List.of(Column.createName("Kind"), Column.createCount("Events"), Column.createText("Oddity")),
                rows,
                rows.isEmpty() ? List.of(DiagnosticCode.NO_INVALID_RECORDS.create()) : List.of());
    }
}

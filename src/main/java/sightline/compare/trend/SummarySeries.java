package sightline.compare.trend;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sightline.compare.Change;
import sightline.compare.RowMatcher;
import sightline.compare.profile.Measurement;
import sightline.compare.profile.MeasurementKey;
import sightline.compare.profile.ReportProfile;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.report.Report;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.table.Unit;

/** Follows each row of a summary through a series of runs, from one edit to the next. */
final class SummarySeries {
    private final List<TrendRun> runs;
    private final Report report;

    /** By run; empty where its rows are unknown. */
    private final List<Optional<ReportProfile>> summaries;

    private final List<Chain> chains = new ArrayList<>();

    /** One row through the runs. */
    private static final class Chain {
        private final String firstName;
        private final Map<Integer, Double> totalsByRun = new HashMap<>();
        private MeasurementKey lastKey;

        Chain(MeasurementKey key) {
            firstName = key.name();
            lastKey = key;
        }

        double getMaxTotal() {
            return Collections.max(totalsByRun.values());
        }
    }

    SummarySeries(List<TrendRun> runs, Report report) {
        this.runs = runs;
        this.report = report;
        // Rows that are inferred without their API do not compare with recorded ones.
        boolean isRecordedInAny = runs.stream().anyMatch(this::isRecorded);
        summaries = runs.stream()
                .map(run -> Optional.ofNullable(run.profile().reports().get(report.name()))
                        .filter(summary -> isRecorded(run)
                                || (!isRecordedInAny && !summary.rows().rows().isEmpty())))
                .toList();
        List<Map<MeasurementKey, Chain>> endsByRun = new ArrayList<>();
        for (int run = 0; run < runs.size(); run++) {
            endsByRun.add(extendChains(run, endsByRun));
        }
    }

    private boolean isRecorded(TrendRun run) {
        return report.isRecordedIn(run.profile().setup().eventKinds());
    }

    /** Matches the rows of a run with the latest run in which each chain ends. Returns the chains that now end in this one. */
    private Map<MeasurementKey, Chain> extendChains(int run, List<Map<MeasurementKey, Chain>> endsByRun) {
        Map<MeasurementKey, Chain> ends = new HashMap<>();
        summaries.get(run).ifPresent(summary -> {
            Map<MeasurementKey, Measurement> rows = summary.rows().toMap();
            for (int earlier = run - 1; earlier >= 0 && ends.size() < rows.size(); earlier--) {
                Map<MeasurementKey, Chain> earlierEnds = endsByRun.get(earlier);
                List<Change> changes = earlierEnds.isEmpty()
                        ? List.of()
                        : new RowMatcher(
                                        runs.get(earlier).profile(),
                                        runs.get(run).profile())
                                .compareReports(report, summaries.get(earlier).orElseThrow(), summary);
                for (Change change : changes) {
                    if (change.before() != null && change.after() != null) {
                        ends.computeIfAbsent(
                                new MeasurementKey(change.name(), change.qualifiers()),
                                _ -> earlierEnds.remove(
                                        new MeasurementKey(change.beforeName(), change.beforeQualifiers())));
                    }
                }
            }
            rows.forEach((key, measurement) -> {
                Chain chain = ends.computeIfAbsent(key, _ -> {
                    chains.add(new Chain(key));
                    return chains.getLast();
                });
                chain.lastKey = key;
                chain.totalsByRun.put(run, measurement.total());
            });
        });
        return ends;
    }

    static Stream<Column> createRunColumns(List<TrendRun> runs, Column metric) {
        return runs.stream().map(run -> metric.createSibling(run.name()));
    }

    Table buildTable(boolean forDisplay) {
        Optional<ReportProfile> template =
                summaries.stream().flatMap(Optional::stream).findFirst();
        if (template.isEmpty()) {
            return new Table(
                    report.name(),
                    report.title(),
                    List.of(Column.createName("Name")),
                    List.of(),
                    List.of(DiagnosticCode.NO_EVENTS_IN_RUN.create()));
        }
        Column metric = template.get().metric();
        List<Column> columns = new ArrayList<>(List.of(Column.createName("Name")));
        createRunColumns(runs, metric).forEach(columns::add);
        template.get()
                .qualifiers()
                .forEach(qualifier ->
                        columns.add(Column.createText(qualifier.name()).withRole(Role.QUALIFIER)));
        if (!forDisplay) {
            columns.add(Column.createText("First Name"));
        }
        List<Row> rows = chains.stream()
                .sorted(Comparator.comparingDouble(
                                (Chain chain) -> metric.unit() == Unit.RATIO ? 0 : -chain.getMaxTotal())
                        .thenComparing(chain -> chain.lastKey.name()))
                .map(chain -> Row.fromCells(
                                forDisplay
                                        ? Change.formatRename(chain.firstName, chain.lastKey.name())
                                        : chain.lastKey.name())
                        .appendCells(IntStream.range(0, runs.size())
                                .mapToObj(run -> Optional.ofNullable(chain.totalsByRun.get(run))
                                        .map(metric::createCell)
                                        .orElse(null))
                                .toArray())
                        .appendCells(chain.lastKey.qualifiers().toArray())
                        .appendCells(forDisplay ? Row.fromCells() : Row.fromCells(chain.firstName)))
                .toList();
        return new Table(
                report.name(),
                runs.getFirst().profile().formatTitle(report, template.get()),
                columns,
                rows,
                collectDiagnostics());
    }

    private List<Diagnostic> collectDiagnostics() {
        List<Diagnostic> diagnostics = new ArrayList<>();
        if (runs.stream()
                                .map(run -> run.profile().processCount())
                                .filter(count -> count > 0)
                                .distinct()
                                .count()
                        > 1
                && report.kind() != Report.Kind.ACROSS_RANKS) {
            diagnostics.add(DiagnosticCode.SUMS_OVER_RANKS.create());
        }
        for (int index = 0; index < runs.size(); index++) {
            TrendRun run = runs.get(index);
            List<String> coverage = Diagnostic.formatMessages(run.profile().coverage());
            summaries
                    .get(index)
                    .map(summary -> Stream.concat(
                            summary.diagnostics().stream().filter(note -> !coverage.contains(note.formatMessage())),
                            Stream.of(DiagnosticCode.BASELINE_OMITS_ROWS.create())
                                    .filter(_ -> summary.rows().omittedTotal() > 0)))
                    .orElseGet(() -> Stream.of(DiagnosticCode.NOT_RECORDED_IN_RUN.create()))
                    .forEach(note -> diagnostics.add(DiagnosticCode.ABOUT_RUN.create(run.name(), note)));
        }
        return diagnostics;
    }
}

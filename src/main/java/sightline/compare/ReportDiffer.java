package sightline.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import sightline.compare.profile.CostKind;
import sightline.compare.profile.MeasuredRow;
import sightline.compare.profile.MeasuredRows;
import sightline.compare.profile.ReportProfile;
import sightline.compare.profile.RunProfile;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.CopyKind;
import sightline.model.EventDescriptor;
import sightline.model.GpuOp;
import sightline.model.MemoryKind;
import sightline.model.MigrationCause;
import sightline.report.Report;
import sightline.report.cuda.CudaTimeReports;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Table;
import sightline.table.Unit;

/** Computes the {@link Diff} of a summary. */
record ReportDiffer(RunProfile before, RunProfile after, RowMatcher matcher) {
    private static final EventDescriptor ANY_COPY =
            new GpuOp.Copy(CopyKind.UNKNOWN, MemoryKind.UNKNOWN, MemoryKind.UNKNOWN, MigrationCause.UNKNOWN);

    Diff computeDiff(Report report, ReportProfile beforeReport, ReportProfile afterReport) {
        boolean inBefore = isRecorded(report, before, after);
        boolean inAfter = isRecorded(report, after, before);
        ReportProfile template = inAfter ? afterReport : beforeReport;
        Column metric = template.metric();
        boolean addsBytes = metric.unit() == Unit.NANOSECONDS
                && ANY_COPY.name().equals(report.rowName().apply(ANY_COPY));
        // Rows that a report infers without its API have another metric and other names, so they are not compared.
        List<Change> changes = matcher.compareReports(
                report,
                beforeReport.withRows(
                        inBefore ? selectMetrics(beforeReport, template, before, addsBytes) : MeasuredRows.EMPTY),
                (inAfter ? afterReport : template)
                        .withRows(
                                inAfter ? selectMetrics(afterReport, template, after, addsBytes) : MeasuredRows.EMPTY));
        List<Column> secondaryMetrics = new ArrayList<>(template.secondaryMetrics());
        if (addsBytes) {
            secondaryMetrics.add(Column.createBytes("Size (bytes)"));
        }
        TreeMatching tree = matcher.matchTrees(beforeReport, afterReport);
        LaunchChanges launches = new LaunchChanges(before, after);
        Function<Boolean, Table> tableFactory = forDisplay -> tree.addKeys(new DiffTableBuilder()
                .addStatusColumn()
                .addNameColumns(forDisplay)
                .addTotalColumns(metric, inBefore, inAfter)
                .addIntervalColumns(metric, inBefore && inAfter && before.runCount() + after.runCount() > 2)
                .addSecondaryColumns(secondaryMetrics, Unit.NANOSECONDS)
                .addSecondaryColumns(secondaryMetrics, Unit.COUNT)
                .addCallColumns(template.hasCallCounts(), metric)
                .addSecondaryColumns(secondaryMetrics, Unit.BYTES)
                .addQualifierColumns(template.qualifiers(), forDisplay)
                .addColumnIf(
                        report.equals(CudaTimeReports.KERNELS),
                        Column.createText("Launch Change").withRole(Role.QUALIFIER),
                        launches::describeChange)
                .buildTable(report.name(), after.formatTitle(report, template), changes)
                .withDiagnostics(Stream.ofNullable(report.api())
                        .filter(_ -> inBefore != inAfter)
                        .map(api -> diagnoseMissingApi(api, inBefore))
                        .toList())
                .withDiagnosticIf(
                        before.processCount() != after.processCount(),
                        DiagnosticCode.SUMS_OVER_DIFFERENT_COUNTS.create(before.processCount(), after.processCount()))
                .withDiagnosticIf(
                        beforeReport.rows().omittedTotal() + afterReport.rows().omittedTotal() > 0,
                        DiagnosticCode.BASELINE_OMITS_ROWS.create())
                .withDiagnostics(mergeDiagnostics(beforeReport.diagnostics(), afterReport.diagnostics())));
        return new Diff(report, changes, tableFactory.apply(false), tableFactory.apply(true), inBefore && inAfter);
    }

    /** Returns the rows with the secondary metrics of {@code template}, followed by the size of copies if it {@code addsBytes}. */
    private static MeasuredRows selectMetrics(
            ReportProfile report, ReportProfile template, RunProfile profile, boolean addsBytes) {
        MeasuredRows rows = report.selectSecondaryMetrics(template.secondaryMetrics());
        Map<String, Double> bytesByName = profile.getCosts(CostKind.COPY).rows().stream()
                .collect(Collectors.toMap(
                        MeasuredRow::name, row -> row.measurement().secondaryMetrics()[0] * profile.processCount()));
        return !addsBytes
                ? rows
                : rows.mapMeasurements(row -> row.measurement()
                        .withSecondaryMetrics(DoubleStream.concat(
                                        DoubleStream.of(row.measurement().secondaryMetrics()),
                                        DoubleStream.of(bytesByName.getOrDefault(row.name(), Double.NaN)))
                                .toArray()));
    }

    private static boolean isRecorded(Report report, RunProfile profile, RunProfile other) {
        return report.isRecordedIn(profile.setup().eventKinds())
                || !report.isRecordedIn(other.setup().eventKinds());
    }

    static Diagnostic diagnoseMissingApi(Api api, boolean inBefore) {
        return DiagnosticCode.API_IN_ONE_RUN.create(inBefore ? "before" : "after", api.getTitle());
    }

    /** Marks each diagnostic that only one run has with that run's side. A baseline has only their messages. */
    static List<Diagnostic> mergeDiagnostics(List<Diagnostic> before, List<Diagnostic> after) {
        List<String> beforeMessages = Diagnostic.formatMessages(before);
        List<String> afterMessages = Diagnostic.formatMessages(after);
        return Stream.concat(
                        before.stream()
                                .map(diagnostic -> afterMessages.contains(diagnostic.formatMessage())
                                        ? diagnostic
                                        : DiagnosticCode.ONLY_BEFORE.create(diagnostic)),
                        after.stream()
                                .filter(diagnostic -> !beforeMessages.contains(diagnostic.formatMessage()))
                                .map(DiagnosticCode.ONLY_AFTER::create))
                .toList();
    }
}

package sightline.report.openacc;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.openacc.DirectiveAttribution;
import sightline.analysis.openacc.DirectiveCost;
import sightline.analysis.pass.AnalysisContext;
import sightline.analysis.pass.Dependency;
import sightline.analysis.path.PathActivity;
import sightline.analysis.path.PathCosts;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.EventDescriptor;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.KernelOrigin;
import sightline.model.OpenAccSite;
import sightline.model.ProgrammingModel;
import sightline.model.Run;
import sightline.model.SchemaCoverage;
import sightline.model.SourceLocation;
import sightline.report.Aggregator;
import sightline.report.GroupRows;
import sightline.report.Report;
import sightline.report.TimeColumns;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;

/** Reports the {@link DirectiveCost} by source line, function or file. */
public final class DirectiveReport implements Aggregator<DirectiveReport> {
    public static final String OUTSIDE = "(outside OpenACC)";

    private static final String NO_SOURCE = "(no source line)";
    private static final double MIN_NOTED_PERCENT = 10;
    private static final Set<EventKind> REQUIREMENTS =
            Set.of(EventKind.OPENACC, EventKind.CUDA_CALLS, EventKind.KERNELS, EventKind.COPIES, EventKind.MEMSETS);

    /** On the critical path, an MPI call is no part of a directive around it. */
    private static final Set<EventKind> LINE_REQUIREMENTS = Stream.concat(
                    REQUIREMENTS.stream(), Stream.of(EventKind.MPI, EventKind.GRAPHS))
            .collect(Collectors.toUnmodifiableSet());

    public static final Report BY_LINE =
            createReport("openacc_line_sum", "OpenACC directives, with the GPU work that they launched", Level.LINE);
    public static final Report BY_FUNCTION =
            createReport("openacc_func_sum", "OpenACC directives by function", Level.FUNCTION);
    public static final Report BY_FILE = createReport("openacc_file_sum", "OpenACC directives by file", Level.FILE);

    private enum Level {
        LINE,
        FUNCTION,
        FILE
    }

    private final Level level;
    private final boolean traced;

    /** The kinds of GPU work that can be attributed to their directives. The columns of the others are unknown. */
    private final Set<EventKind> attributedKinds = EnumSet.of(EventKind.KERNELS, EventKind.COPIES, EventKind.MEMSETS);

    private final GroupMap<String, DirectiveCost> groups = new GroupMap<>(DirectiveCost::new);
    private final Map<String, String> functionsByName = new HashMap<>();
    private final Map<String, SourceLocation> locationsByName = new HashMap<>();
    private final DirectiveCost unattributed = new DirectiveCost();

    private final PathCosts onPath = new PathCosts();
    private final AnalysisContext context;

    private DirectiveReport(Level level, AnalysisContext context) {
        this.level = level;
        this.context = context;
        Run run = context.getRun();
        traced = run.hasData(Api.OPENACC);
        Set<EventKind> incompleteKinds =
                run.getSchemaGaps().stream().map(SchemaCoverage.Gap::kind).collect(Collectors.toSet());
        attributedKinds.removeAll(incompleteKinds);
        if (traced && (!run.hasData(EventKind.CUDA_CALLS) || incompleteKinds.contains(EventKind.CUDA_CALLS))) {
            attributedKinds.clear();
        }
    }

    private static Report createReport(String name, String title, Level level) {
        return new Report(
                name,
                title,
                Api.OPENACC,
                level == Level.LINE ? Report.Kind.MAIN_SUMMARY : Report.Kind.SUMMARY,
                level == Level.LINE ? LINE_REQUIREMENTS : REQUIREMENTS,
                context -> new DirectiveReport(level, context),
                descriptor -> getRowName(level, descriptor),
                level == Level.LINE ? new Dependency[] {Dependency.CRITICAL_PATH} : new Dependency[0]);
    }

    private static @Nullable String getRowName(Level level, EventDescriptor descriptor) {
        if (descriptor instanceof OpenAccSite site) {
            String name = switch (level) {
                case LINE -> site.formatLocation();
                case FUNCTION -> site.function();
                case FILE -> site.file();
            };
            return name.isEmpty() ? NO_SOURCE : name;
        }
        return level == Level.FILE
                ? null
                : findKernelOrigin(descriptor)
                        .map(origin -> level == Level.LINE ? origin.formatLocation() : origin.function())
                        .orElse(null);
    }

    private static Optional<KernelOrigin> findKernelOrigin(EventDescriptor descriptor) {
        return descriptor instanceof GpuOp.Kernel ? KernelOrigin.parseKernelName(descriptor.name()) : Optional.empty();
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        if (level == Level.LINE) {
            onPath.addPath(scoped, context.getCriticalPath(), IntervalSet.fromRange(scoped.getWindow()));
        }
        if (traced) {
            EventTable<OpenAccSite> events = scoped.getEvents().getOpenAcc();
            IntFunction<@Nullable DirectiveCost> groupByRow =
                    groups.indexByDescriptor(events, site -> registerName(site, site.function()));
            DirectiveAttribution.attributeCosts(
                    scoped, row -> Objects.requireNonNull(groupByRow.apply(row)), unattributed);
        } else if (scoped.getProcess().getProgrammingModel() != ProgrammingModel.CUDA) {
            inferFromKernels(scoped);
        } else {
            EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
            scoped.forEachEvent(work, (row, durationNs) -> unattributed.addWork(work, row, durationNs));
        }
    }

    private @Nullable String registerName(EventDescriptor descriptor, String function) {
        String name = getRowName(level, descriptor);
        if (name != null && level == Level.LINE) {
            registerFunction(name, function);
            if (descriptor instanceof OpenAccSite site) {
                site.findSourceLocation().ifPresent(location -> locationsByName.put(name, location));
            }
        }
        return name;
    }

    private void registerFunction(String name, String function) {
        functionsByName.merge(name, function, (known, other) -> known.isEmpty() ? other : known);
    }

    @Override
    public void merge(DirectiveReport other) {
        groups.merge(other.groups, DirectiveCost::merge);
        unattributed.merge(other.unattributed);
        onPath.merge(other.onPath);
        other.functionsByName.forEach(this::registerFunction);
        locationsByName.putAll(other.locationsByName);
    }

    private void inferFromKernels(ScopedProcess scoped) {
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        IntFunction<@Nullable DirectiveCost> groupByRow = groups.indexByDescriptor(
                work,
                op -> registerName(
                        op, findKernelOrigin(op).map(KernelOrigin::function).orElse("")));
        scoped.forEachEvent(
                work,
                (row, duration) -> Objects.requireNonNullElse(groupByRow.apply(row), unattributed)
                        .addWork(work, row, duration));
    }

    @Override
    public Table buildTable() {
        onPath.streamCosts()
                .forEach(entry -> findRowName(entry.getKey())
                        .map(groups.asMap()::get)
                        .ifPresent(cost -> cost.addPathTime(entry.getValue().getTotalNs())));
        List<Row> rows = new ArrayList<>(GroupRows.sortByTotal(groups, DirectiveCost::getCostNs, this::createRow));
        if ((traced || !rows.isEmpty())
                && unattributed.getCostNs()
                                + unattributed.getKernelCount()
                                + unattributed.getUploadedBytes()
                                + unattributed.getDownloadedBytes()
                        > 0) {
            rows.add(createRow(OUTSIDE, unattributed));
        }
        return new Table(createColumns(), rows)
                .withDiagnosticIf(!traced && !rows.isEmpty(), DiagnosticCode.DIRECTIVES_INFERRED.create())
                .withDiagnostics(diagnoseOneTimeCosts());
    }

    private List<Diagnostic> diagnoseOneTimeCosts() {
        long hostTimeNs = groups.sumMetric(DirectiveCost::getHostTimeNs);
        List<Diagnostic> diagnostics = new ArrayList<>();
        groups.asMap().forEach((name, cost) -> {
            double percent = TimeColumns.computePercent(cost.getOneTimeNs(), hostTimeNs);
            cost.findMainSetupCall()
                    .filter(_ -> percent >= MIN_NOTED_PERCENT)
                    .ifPresent(call -> diagnostics.add(DiagnosticCode.ONE_TIME_COST.create(
                            name, Duration.ofNanos(cost.getOneTimeNs()), call, Math.round(percent))));
        });
        return diagnostics;
    }

    private Optional<String> findRowName(PathActivity activity) {
        if (activity.directive() != null) {
            return Optional.of(activity.directive().toString());
        }
        if (traced) {
            return Optional.of(NO_SOURCE).filter(_ -> activity.kind() == PathActivity.Kind.DIRECTIVE);
        }
        return KernelOrigin.parseKernelName(activity.name())
                .filter(_ -> activity.kind() == PathActivity.Kind.KERNEL)
                .map(KernelOrigin::formatLocation);
    }

    private List<Column> createColumns() {
        List<Column> columns = new ArrayList<>(
                switch (level) {
                    case LINE -> List.of(Column.createName("Location"), Column.createText("Function"));
                    case FUNCTION -> List.of(Column.createName("Function"));
                    case FILE -> List.of(Column.createName("File"));
                });
        Collections.addAll(
                columns,
                Column.createDuration("Host Time (ns)").withRole(traced ? Role.TOTAL : Role.METRIC),
                Column.createDuration("Wait Time (ns)"),
                Column.createCount("Kernels").withRole(traced ? Role.METRIC : Role.COUNT),
                Column.createDuration("Kernel Time (ns)").withRole(traced ? Role.KEY_METRIC : Role.TOTAL),
                Column.createDuration("Copy Time (ns)"),
                Column.createBytes("HtoD (bytes)"),
                Column.createBytes("DtoH (bytes)"),
                Column.createDuration("Memset Time (ns)").withRole(Role.DETAIL),
                Column.createCount("Events").withRole(traced ? Role.COUNT : Role.DETAIL),
                Column.createDuration("StdDev (ns)").withRole(traced ? Role.STDDEV : Role.DETAIL));
        if (level == Level.LINE) {
            columns.add(Column.createDuration("On Path (ns)"));
        }
        columns.add(Column.createDuration("One-Time (ns)"));
        return columns;
    }

    private Row createRow(String name, DirectiveCost cost) {
        boolean isOutside = name.equals(OUTSIDE);
        boolean kernelsKnown = !traced || isOutside || attributedKinds.contains(EventKind.KERNELS);
        boolean copiesKnown = isOutside || (traced && attributedKinds.contains(EventKind.COPIES));
        boolean memsetsKnown = isOutside || (traced && attributedKinds.contains(EventKind.MEMSETS));
        return (level == Level.LINE ? Row.fromCells(name, functionsByName.getOrDefault(name, "")) : Row.fromCells(name))
                .appendCells(
                        nullIfUnknown(traced, cost.getHostTimeNs()),
                        nullIfUnknown(traced, cost.getWaitTimeNs()),
                        nullIfUnknown(kernelsKnown, cost.getKernelCount()),
                        nullIfUnknown(kernelsKnown, cost.getKernelTimeNs()),
                        nullIfUnknown(copiesKnown, cost.getCopyTimeNs()),
                        nullIfUnknown(copiesKnown, cost.getUploadedBytes()),
                        nullIfUnknown(copiesKnown, cost.getDownloadedBytes()),
                        nullIfUnknown(memsetsKnown, cost.getMemsetTimeNs()),
                        nullIfUnknown(traced, cost.getEventCount()),
                        traced ? cost.getStandardDeviationNs() : null)
                .appendCells(
                        level == Level.LINE
                                ? Row.fromCells(nullIfUnknown(!isOutside, cost.getPathTimeNs()))
                                : Row.fromCells())
                .appendCells(nullIfUnknown(
                        traced && !isOutside && context.getRun().hasData(EventKind.CUDA_CALLS), cost.getOneTimeNs()))
                .withKey(locationsByName.get(name))
                .withKey(cost);
    }

    private static @Nullable Long nullIfUnknown(boolean isKnown, long value) {
        return isKnown ? value : null;
    }
}

package sightline.report;

import java.util.Collection;
import java.util.Collections;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.analysis.pass.AnalysisContext;
import sightline.analysis.pass.Dependency;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.Api;
import sightline.model.ColumnGroup;
import sightline.model.EventDescriptor;
import sightline.model.EventKind;
import sightline.model.Run;
import sightline.table.Role;

/**
 * The definition of a table that is computed from a run and a scope. {@code ReportRegistry} lists them all.
 *
 * @param api the API, which selects the GUI tab, or null for a report on all of them
 * @param requirements the event kinds to load
 * @param columnGroup the columns to load of those kinds
 * @param aggregatorFactory creates the aggregator for one pass
 * @param rowName maps a descriptor to the {@link Role#NAME} cell of the rows that count its events, or to null
 */
public record Report(
        String name,
        String title,
        @Nullable Api api,
        Kind kind,
        Set<EventKind> requirements,
        Function<AnalysisContext, Aggregator<?>> aggregatorFactory,
        Function<EventDescriptor, @Nullable String> rowName,
        Set<Dependency> dependencies,
        ColumnGroup columnGroup) {
    public Report(
            String name,
            String title,
            @Nullable Api api,
            Kind kind,
            Set<EventKind> requirements,
            Function<AnalysisContext, Aggregator<?>> aggregatorFactory,
            Function<EventDescriptor, @Nullable String> rowName,
            Dependency... dependencies) {
        this(
                name,
                title,
                api,
                kind,
                requirements,
                aggregatorFactory,
                rowName,
                Set.of(dependencies),
                ColumnGroup.DETAILS);
    }

    /** Returns a report of the same name and requirements that computes its table differently. */
    public Report withAggregator(String newTitle, Function<AnalysisContext, Aggregator<?>> newFactory) {
        return new Report(name, newTitle, api, kind, requirements, newFactory, rowName, dependencies, columnGroup);
    }

    /** Returns the same report on a view of each process, such as its steps after the warm-up. */
    public Report withView(UnaryOperator<ScopedProcess> view) {
        return withAggregator(title, context -> new ViewAggregator<>(aggregatorFactory.apply(context), view));
    }

    /** Returns true if the run has events of the report's API, or any of its requirements if it has no API. */
    public boolean isRecordedIn(Run run) {
        return isRecordedIn(run.getEventKinds());
    }

    public boolean isRecordedIn(Collection<EventKind> recordedKinds) {
        return !Collections.disjoint(recordedKinds, api == null ? requirements : api.getEventKinds());
    }

    /** Returns a variant that loads all columns of {@code kinds} too. */
    public Report createVariant(String newName, Set<EventKind> kinds) {
        return new Report(
                newName,
                title,
                api,
                kind,
                Stream.concat(requirements.stream(), kinds.stream()).collect(Collectors.toUnmodifiableSet()),
                aggregatorFactory,
                rowName,
                dependencies,
                ColumnGroup.DETAILS);
    }

    public Report withColumnGroup(ColumnGroup group) {
        return new Report(name, title, api, kind, requirements, aggregatorFactory, rowName, dependencies, group);
    }

    public enum Kind {
        /** A summary that {@code stats} prints by default, if it has rows. */
        MAIN_SUMMARY,
        /** Rows by name with a {@link Role#TOTAL}, which can be compared between runs and ranks. */
        SUMMARY,
        /** Metrics that relate ranks or GPUs to each other, and so need aligned clocks and all events. */
        ACROSS_RANKS,
        /** Rows without a total. Runs are compared by count times mean or, without a count, per metric. */
        METRICS,
        /** One row per event. */
        EVENT_LIST
    }

    public boolean isSummary() {
        return kind == Kind.MAIN_SUMMARY || kind == Kind.SUMMARY;
    }

    /** Links each row to the events whose descriptor has {@code type} and the row's name. */
    public static Function<EventDescriptor, @Nullable String> linkByName(Class<? extends EventDescriptor> type) {
        return descriptor -> type.isInstance(descriptor) ? descriptor.name() : null;
    }

    /** For rows that do not correspond to the events of one name. */
    public static Function<EventDescriptor, @Nullable String> linkToNothing() {
        return _ -> null;
    }
}
